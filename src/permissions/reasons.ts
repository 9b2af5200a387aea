export const REASONS = {
  deny_rule: 'A deny rule matches',
  ask_rule: 'An ask rule matches',
  allow_rule: 'Allow rules cover all that needs one',
  read_only: 'It only reads, and needs no rule',
  accept_edits: 'The mode accepts edits in the working directory',
  no_rule: 'No allow rule covers it, or one of its commands',
  other_directory: 'It reaches outside the working directory, where no rule covers it',
  writes_file: 'It redirects its output to a file that no Edit rule covers',
  protected_path: 'It changes a protected file, or removes a critical folder',
  question: 'It is a question to the person',
  unparsed: 'It does not parse, or is too long',
  structure: 'It has a subshell, a group, a function or a background job',
  uncheckable: 'It has a substitution, a variable or an option whose effect is unknown until it runs',
  changes_directory: 'It changes directory twice, or before it writes or runs git',
  unseen_files: 'It reads files after a cd or behind xargs, which cannot be checked against the deny rules',
  incomplete: 'Part of it is missing, masked or cut off',
  absolute_path: 'It names an absolute path, and the working directory is unknown',
  outside_directory: 'It names a path with .., which prompts if it leaves the working directory',
  background: 'It has a background job, which prompts under a bare Bash rule only if it is otherwise allowed',
  unfamiliar_option: 'No allow rule covers it, and its options are not known to be read-only',
  unfamiliar_tool: 'No allow rule covers it, and the tool or skill may need none',
} as const;

export type Reason = keyof typeof REASONS;

/** With these the outcome is `prompt` for want of knowledge: the client may allow the call. */
export const DOUBTS: ReadonlySet<Reason> = new Set([
  'incomplete',
  'absolute_path',
  'outside_directory',
  'background',
  'unfamiliar_option',
  'unfamiliar_tool',
]);
