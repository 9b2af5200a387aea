import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS, RECORD_DIMENSIONS } from '../calls/dimensions.ts';
import { ALL_TIME, type StoredSession, type StoreReader } from '../store/contract.ts';
import { Tally } from '../store/tallies/tally.ts';
import { CURSOR, NEXT_CURSOR, pageOf } from './asking/cursor.ts';
import { retentionWarnings } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { described, each, Figure, limit, Time, Warnings } from './asking/schemas.ts';
import { where } from './asking/selection.ts';
import { isoTime } from './asking/time-range.ts';
import { MEASURES, measuresOf } from './rows/call-measures.ts';
import { USAGE, usageOf } from './usage.ts';

const { share: _share, ...CALL_MEASURES } = MEASURES;
const USAGE_NAMES = Object.keys(USAGE) as (keyof typeof USAGE)[];
const NO_USAGE = Object.fromEntries(USAGE_NAMES.map((name) => [name, null])) as Record<keyof typeof USAGE, null>;

export const SessionRow = Type.Object({
  ...described(RECORD_DIMENSIONS),
  start: Time,
  end: Time,
  ...CALL_MEASURES,
  ...each(USAGE_NAMES, Figure),
});

/** The figures are those of each whole session. */
export async function sessionRows(store: StoreReader, found: StoredSession[]): Promise<Static<typeof SessionRow>[]> {
  if (found.length === 0) return [];
  const selection = where({ ...ALL_TIME, filters: [] }, 'session_id', ...found.map((each) => each.session_id));
  const bySession = <T>({ groups }: { groups: { values: readonly unknown[]; tally: T }[] }) =>
    new Map(groups.map(({ values, tally }) => [values[0], tally]));
  const calls = bySession(await store.tallyCalls(selection, { by: ['session_id'] }));
  const usage = bySession(await store.tallyUsage(selection, { by: ['session_id'] }));
  return found.map(({ session_id, start, end, origin: { resource: _resource, ...origin }, team }) => {
    const { share: _share, ...measures } = measuresOf(calls.get(session_id) ?? new Tally());
    const used = usage.get(session_id);
    const times = { start: isoTime(start), end: isoTime(end) };
    return { ...origin, team, session_id, ...times, ...measures, ...(used ? usageOf(used) : NO_USAGE) };
  });
}

export const sessions = question({
  path: '/sessions',
  summary: 'Sessions that were active in the range, the latest to start first, each with its whole figures',
  dimensions: CALL_DIMENSIONS,
  parameters: { limit: limit(50, 500), ...CURSOR },
  answer: Type.Object({ rows: Type.Array(SessionRow), ...NEXT_CURSOR, warnings: Warnings }),
  async ask(store, { query, selection }) {
    const { page, next_cursor } = await pageOf<StoredSession, [number, string]>(query, {
      name: 'sessions',
      like: [0, ''],
      read: (after, limit) => store.sessions(selection, limit, after && { start: after[0], session_id: after[1] }),
      positionOf: ({ start, session_id }) => [start, session_id],
      moving: { idOf: ({ session_id }) => session_id, headOf: ({ start }) => [start + 1, ''] },
    });
    const warnings = await retentionWarnings(store, selection.from < (await store.watermark()));
    return { rows: await sessionRows(store, page), next_cursor, warnings };
  },
});
