import { blankRows } from '../runtime/blank-row.ts';
import { DETAIL_NAMES, type DetailName, type FIELDS, type FieldValues, NO_TRAITS, type TraitName } from './fields.ts';
import type { Origin } from './origin.ts';

/** What the client calls an MCP tool where it does not give its name. */
export const UNNAMED_MCP_TOOL = 'mcp_tool';

export type DecidedBy = (typeof FIELDS.decided_by.values)[number];
export type Traits = Readonly<Omit<Pick<FieldValues, TraitName>, 'decided_by'> & { decided_by: DecidedBy }>;

/** One tool call, joined from its parts. */
export interface Call extends Readonly<Pick<FieldValues, DetailName>> {
  /** Whole milliseconds since 1970. */
  readonly time: number;
  readonly origin: Origin;
  readonly traits: Traits;
}

/** A call while it is being put together. */
export type DraftCall = Pick<FieldValues, DetailName> & {
  time: number;
  origin: Origin;
  traits: { -readonly [Name in keyof Traits]: Traits[Name] };
};

const NO_CALL = blankRows(['time', 'origin', 'traits', ...DETAIL_NAMES])() as DraftCall;

export const emptyCall = (time: number, origin: Origin): DraftCall => ({
  ...NO_CALL,
  time,
  origin,
  traits: { ...NO_TRAITS, decided_by: 'unknown' },
});

/** Settings that change stored figures. They are kept with the data, and change only through a rebuild. */
export const DEFAULT_JOIN_SETTINGS = {
  /** A wait under this was too short for a person to have been asked. */
  min_prompt_ms: 100,
  /** After this long at one prompt, the person is taken to be away. */
  away_after_ms: 300_000,
};
export type JoinSettings = Readonly<typeof DEFAULT_JOIN_SETTINGS>;
export const JOIN_SETTING_NAMES = Object.keys(DEFAULT_JOIN_SETTINGS) as (keyof JoinSettings)[];
