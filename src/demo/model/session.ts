import type { Command } from './action.ts';
import type { PermissionMode, Person } from './company.ts';
import type { Entrypoint, Permission } from './permission.ts';

/** What truly happened in one session, whatever its client reports. Times are milliseconds since the epoch. */
export interface Session {
  readonly id: string;
  readonly person: Person;
  readonly entrypoint: Entrypoint;
  /** The name without its owner, or undefined outside a repository. */
  readonly repository: string | undefined;
  readonly start: number;
  readonly end: number;
  readonly turns: readonly Turn[];
}

/** One prompt from the person, and all the work that followed from it, subagents' included. */
export interface Turn {
  readonly promptId: string;
  readonly traceId: string;
  readonly spanId: string;
  readonly start: number;
  readonly end: number;
  readonly mode: PermissionMode;
  readonly requests: readonly ModelRequest[];
  readonly calls: readonly Call[];
}

export interface Subagent {
  readonly id: string;
  /** The execution span of the `Agent` call that started it. */
  readonly parentSpanId: string;
}

export interface ModelRequest {
  readonly id: string;
  readonly subagent: Subagent | undefined;
  readonly model: string;
  readonly start: number;
  readonly durationMs: number;
  readonly endsTurn: boolean;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cacheReadTokens: number;
  readonly cacheCreationTokens: number;
  readonly costMicros: number;
}

export interface Call {
  readonly toolUseId: string;
  readonly request: ModelRequest;
  readonly tool: string;
  readonly command: Command | undefined;
  readonly start: number;
  readonly durationMs: number;
  readonly permission: Permission;
  /** Undefined when the call was refused. */
  readonly execution: Execution | undefined;
  /** The formatter that ran after it, if one did. */
  readonly formatting: Omit<Execution, 'spanId'> | undefined;
}

export interface Execution {
  readonly spanId: string;
  readonly durationMs: number;
  readonly succeeded: boolean;
}

export const repositoryOwner = 'acme';
