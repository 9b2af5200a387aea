import { sql } from 'kysely';
import type { JoinSettings } from '../../calls/call.ts';
import type { Summary } from '../contract.ts';
import type { Connection } from './connection.ts';

/** One making of all the derived tables. */
export interface Generation {
  readonly id: number;
  readonly settings: JoinSettings;
}

/** All that the processes must agree on. None of them keeps it between operations. */
export interface State {
  readonly format: number;
  readonly cluster: string | null;
  /** The one that is read. */
  readonly generation: Generation;
  /** The one that a rebuild is making. Writes go to both. */
  readonly next: Generation | null;
  readonly lastGeneration: number;
  /** See `Summary`. */
  readonly upgradedShare: number | null;
  /** Writes before this are refused. It runs ahead of the watermark while a day is being sealed. */
  readonly closed: number;
  readonly watermark: number;
  /** Writes before this lose their command text. It runs ahead of `commandsCleared` while a day is being cleared. */
  readonly commandsBefore: number;
  readonly commandsCleared: number;
  /** Of a move from SQLite: which data it was, and how far down its archive has been copied. */
  readonly move: { readonly source: string; readonly last: number; readonly records: number } | null;
  readonly movedCounters: Summary['counters'];
}

/** What a read depends on. Both only grow. */
export type ReadState = Pick<State, 'generation' | 'watermark'>;

const DEFAULTS: Omit<State, 'generation'> = {
  format: 0,
  cluster: null,
  next: null,
  lastGeneration: 1,
  upgradedShare: null,
  closed: 0,
  watermark: 0,
  commandsBefore: 0,
  commandsCleared: 0,
  move: null,
  movedCounters: {},
};

export async function readState(connection: Connection): Promise<State> {
  const rows = await connection.rows<{ name: string; latest: string }>(
    sql`SELECT name, argMax(value, changed) AS latest FROM state GROUP BY name ORDER BY name`,
  );
  return { ...DEFAULTS, ...Object.fromEntries(rows.map(({ name, latest }) => [name, JSON.parse(latest)])) } as State;
}

/** Changes these fields together, and no others. */
export function changeState(connection: Connection, change: Partial<State>): Promise<void> {
  const rows = Object.entries(change).map(([name, value]) => ({ name, value: JSON.stringify(value) }));
  return connection.insert('state', rows);
}

/**
 * Does `work` again until what it `heeds` of the state was the same before and after. That stands in for a lock against
 * retention and rebuilds: they change the state first, and then see all work that ended under the old one. Work that only
 * reads may begin with a state `known` from earlier, if what it heeds never goes back.
 */
export async function underOneState<T>(
  connection: Connection,
  heeds: readonly (keyof State)[],
  work: (state: State) => Promise<T>,
  known?: State,
): Promise<T> {
  const heeded = (state: State) => JSON.stringify(heeds.map((name) => state[name]));
  for (let state = known ?? (await readState(connection)); ; ) {
    const result = await work(state);
    const after = await readState(connection);
    if (heeded(after) === heeded(state)) return result;
    state = after;
  }
}

export const WRITES_HEED = ['generation', 'next', 'closed', 'commandsBefore'] as const;
