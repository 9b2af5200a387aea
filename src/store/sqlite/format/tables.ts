import type { StoredDocument } from '../../contract.ts';
import type { FactTable } from './fact-tables.ts';

/**
 * The tables whose columns are fixed, for Kysely's builder. The others follow from the fields of a call, or are written
 * for every record, by statements that are prepared once.
 */
export interface Tables {
  counters: { name: string; count: number; last: number };
  documents: StoredDocument;
  roster: { user: string; team: string };
  sealed_days: { day: number; groups: Uint8Array; tallies: Uint8Array };
  stale_hours: { facts: FactTable; hour: number };
  blocks: { facts: FactTable; hour: number; origins: Uint8Array; body: Uint8Array; columns: string };
  rollups: { day: number; days: number; groups: string; tallies: Uint8Array };
}
