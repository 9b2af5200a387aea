import type { Random } from '../random.ts';

export type Stack = 'node' | 'python' | 'go';
export type PermissionMode = 'default' | 'acceptEdits' | 'auto' | 'bypassPermissions';
/** An invented update, which fails more often and classes less. Nobody has it unless they are recast. */
export const BAD_UPDATE = '2.1.999';
export type Version = '2.1.200' | '2.1.268' | '2.1.358' | typeof BAD_UPDATE;

export const isCurrent = (version: Version): boolean => version === '2.1.358' || version === BAD_UPDATE;

export interface Team {
  readonly id: string;
  readonly stack: Stack;
  readonly repositories: readonly string[];
  readonly utcOffsetHours: number;
  readonly sendsCommandText: boolean;
  readonly sendsMetrics: boolean;
  readonly hasBashHook: boolean;
  /** Runs a formatter after each edit. */
  readonly hasFormatHook: boolean;
  readonly hasManagedSettings: boolean;
  /** Command prefixes: `git add` stands for the rule `Bash(git add *)`. */
  readonly rules: Readonly<Record<'allow' | 'ask' | 'deny', readonly string[]>>;
}

export interface Person {
  readonly email: string;
  readonly anonymousId: string;
  readonly team: Team;
  readonly version: Version;
  readonly usualMode: PermissionMode;
  /** The median time that this person takes to answer a prompt. */
  readonly answerMs: number;
}

const teamNames = ['payments', 'platform', 'search', 'mobile', 'data', 'growth', 'identity', 'support'];
const repositoryKinds = ['api', 'app', 'worker', 'infra', 'tools'];
const stacks: readonly Stack[] = ['node', 'go', 'python', 'node', 'python'];
const utcOffsets = [1, -5, 5.5, -8, 0];
const peoplePerTeam = 50;

/** The people of an invented company, each in a team. Early teams are the larger ones. */
export function generateCompany(users: number, random: Random): Person[] {
  const count = Math.min(users, Math.max(6, Math.round(users / peoplePerTeam)));
  const teams = Array.from({ length: count }, (_, index) => generateTeam(index));
  return Array.from({ length: users }, (_, index) =>
    generatePerson(index, teams[index] ?? random.favour(teams), random),
  );
}

function generateTeam(index: number): Team {
  const round = Math.floor(index / teamNames.length);
  const id = `${teamNames[index % teamNames.length]}${round ? `-${round + 1}` : ''}`;
  const hasManagedSettings = index % 4 !== 3;
  return {
    id,
    stack: stacks[index % stacks.length] as Stack,
    repositories: repositoryKinds.slice(0, 3 + (index % 3)).map((kind) => `${id}-${kind}`),
    utcOffsetHours: utcOffsets[index % utcOffsets.length] as number,
    sendsCommandText: index % 2 === 0,
    sendsMetrics: index % 3 === 1,
    hasBashHook: index % 5 === 2,
    hasFormatHook: index % 5 === 1,
    hasManagedSettings,
    rules: {
      allow: index % 3 === 0 ? ['git add'] : ['git add', 'mkdir', 'make lint'],
      ask: hasManagedSettings ? ['git push'] : [],
      deny: hasManagedSettings ? ['sudo'] : [],
    },
  };
}

const versions = [
  { weight: 76, version: '2.1.358' },
  { weight: 21, version: '2.1.268' },
  { weight: 3, version: '2.1.200' },
] as const;

const modes = [
  { weight: 40, mode: 'default' },
  { weight: 22, mode: 'acceptEdits' },
  { weight: 35, mode: 'auto' },
  { weight: 3, mode: 'bypassPermissions' },
] as const;

function generatePerson(index: number, team: Team, random: Random): Person {
  const drawn = random.weighted(versions).version;
  // Teams that send command text keep to clients that also send a class, so every class is the client's own.
  const version = team.sendsCommandText && drawn === '2.1.200' ? '2.1.268' : drawn;
  return {
    email: `dev${String(index + 1).padStart(4, '0')}@example.com`,
    anonymousId: random.hex(64),
    team,
    version,
    usualMode: pickMode(version, random),
    answerMs: random.around(5000, 0.5),
  };
}

export function pickMode(version: Version, random: Random): PermissionMode {
  const { mode } = random.weighted(modes);
  return mode === 'auto' && !isCurrent(version) ? 'default' : mode;
}
