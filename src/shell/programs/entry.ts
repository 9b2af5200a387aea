export const PURPOSES = [
  'test',
  'build',
  'lint',
  'install',
  'vcs',
  'read',
  'edit',
  'run',
  'deploy',
  'network',
  'other',
] as const;
export type Purpose = (typeof PURPOSES)[number];

export const RISKS = {
  deletes: 'Removes files recursively or in bulk',
  discards_work: 'Throws away uncommitted changes, or rewrites shared history',
  publishes: 'Pushes, releases or deploys',
  reads_secrets: 'Reads keys or credentials',
  runs_download: 'Runs what it has just fetched',
  escalates: 'Runs as another account',
  skips_checks: 'Passes over hooks or verification',
  changes_permissions: "Writes Claude Code's own settings or hooks",
  leaves_sandbox: 'Runs outside the sandbox',
} as const;
export type Risk = keyof typeof RISKS;
export const RISK_NAMES = Object.keys(RISKS) as Risk[];

export const FAILURE_CAUSES = [
  'command_not_found',
  'file_not_found',
  'permission',
  'timeout',
  'network',
  'missing_dependency',
  'check_failed',
  'edit_mismatch',
  'other',
] as const;
export type FailureCause = (typeof FAILURE_CAUSES)[number];

/** Why a wildcard is never proposed. */
export const DANGERS = {
  execution: 'It can run any code',
  deletion: 'It can delete or overwrite data',
  publishing: 'It can publish or deploy',
  network: 'It can reach any host',
  risk: 'It is tagged with a risk, or the config file bars it',
  unknown: 'What its arguments can do is not known',
} as const;
export type Danger = keyof typeof DANGERS;

/** What a rule for a command may grant, judged by its first words. */
export interface Family {
  /** What a wildcard after those words would grant. Without one, a wildcard may be proposed. */
  readonly danger?: Danger;
  /** An exact rule is no safer: the command does harm as it is, or obeys its input, which no rule limits. */
  readonly barsExact?: true;
  readonly runsRepositoryCode?: true;
  /**
   * How the options start that destroy, overwrite, run other code or name a host, with spaces between. Its wildcard comes
   * with an ask rule for each. `-` stands for every option. A family with too many to list has a `danger` instead.
   */
  readonly fenced?: string;
}

/** Something that is known of the commands that start with certain words. */
export interface Entry {
  readonly purpose?: Purpose;
  readonly risks?: readonly Risk[];
  readonly family?: Family;
  /** It is from the config file. */
  readonly isOwn?: true;
  /** Advice proposes no rule for it. */
  readonly isBarred?: true;
  /** Tested on the arguments, each between spaces. One that is a message or has spaces in it stands as `_`. */
  readonly when?: RegExp;
  readonly unless?: RegExp;
}

/** Commands are separated by commas, and `a b|c` stands for `a b` and `a c`. Options between the words are passed over. */
export type Row = readonly [entry: Entry, commands: string];
