import Type, { type Static } from 'typebox';
import { RECORD_DIMENSIONS } from '../../calls/dimensions.ts';
import type { StoreReader } from '../../store/contract.ts';
import { advise } from '../advice/advice.ts';
import { ProposedRule } from '../advice/rule-rows.ts';
import { unlessForbidden } from '../asking/limits.ts';
import type { Asked } from '../asking/question.ts';
import { each, nullable, Text } from '../asking/schemas.ts';
import { isDimension, ofBash } from '../asking/selection.ts';
import { compareVersions, VersionGap } from '../comparing/versions.ts';
import { failures } from '../failures/failures.ts';
import { HOOKS, hookRuns } from '../hooks.ts';
import { risks } from '../risks.ts';
import { sumOf } from '../rows/call-measures.ts';
import { requoted } from '../rows/in-words.ts';

const MOST_RULES = 5;
const MOST_ROWS = 100;
/** Hook runs are read one by one, and the answer must still come in time. */
const MOST_HOOK_RUNS = 200_000;
const QUICK_MS = 2000;

const RULE_FIELDS = [
  'rule',
  'fences',
  'prompts',
  'wait_ms',
  'lost_ms',
  'approval_rate',
  'sample_size',
  'notes',
] as const;
const Count = nullable(Type.Integer());
const RISKY = { calls: Type.Integer(), rejected: Type.Integer(), ...each(['ran_unasked', 'quick_approvals'], Count) };
const FAILED = { failure_cause: Text, kind: Text, calls: Type.Integer(), took_ms: Type.Number() };

/** What priorities are chosen from, which a report also shows. It has no person and no command's text. */
export const EVIDENCE = {
  rules: nullable(
    Type.Array(Type.Pick(ProposedRule, [...RULE_FIELDS])),
    'The first rows of `/advice`; null for a token that reads only aggregates',
  ),
  risks: Type.Object(
    {
      quick_ms: Type.Number(),
      calls_without_text: Type.Integer(),
      rows: Type.Array(Type.Object({ risk: Type.String(), ...RISKY })),
    },
    { description: 'From `/risks`, of every tool' },
  ),
  failures: Type.Object(
    {
      causes: Type.Array(Type.Object(FAILED)),
      rows: Type.Array(Type.Object({ ...FAILED, program: Text, remedy: Type.String() })),
    },
    { description: 'From `/failures`, of every tool; the rows are those with a remedy' },
  ),
  versions: Type.Array(VersionGap, { description: 'Client versions that do worse than the others' }),
  hooks: nullable(
    Type.Object({ ...HOOKS, is_cut: Type.Boolean({ description: 'Whether only the latest runs were read' }) }),
    'As in `/hooks`; null where the token or the filters do not reach events',
  ),
  bypass_calls: nullable(
    Type.Integer(),
    'Bash calls in bypassPermissions mode; null if none is known, and some may be',
  ),
  mode_unknown_calls: Type.Integer({ description: 'Bash calls whose permission mode is unknown' }),
};
export type Evidence = Static<Type.TObject<typeof EVIDENCE>>;

const pick = <Row, Key extends keyof Row>(row: Row, keys: readonly Key[]) =>
  Object.fromEntries(keys.map((key) => [key, row[key]])) as Pick<Row, Key>;

export async function evidenceOf(store: StoreReader, asked: Asked, personal = false): Promise<Evidence> {
  const { selection, zone, limits } = asked;
  const advice = limits?.aggregates ? undefined : await advise(store, { zone, query: { personal }, selection });
  const risky = await risks.ask(store, { ...asked, query: { quick_ms: QUICK_MS, limit: MOST_ROWS } });
  const failed = await failures.ask(store, { ...asked, query: { limit: MOST_ROWS } });
  const causeOf = (row: (typeof failed.causes)[0]) => ({
    ...pick(row, ['failure_cause', 'kind', 'calls']),
    took_ms: row.execution_ms.total,
  });
  const { gaps } = await compareVersions(store, selection, limits);
  const reachesEvents = selection.filters.every(({ dimension }) => isDimension(dimension, RECORD_DIMENSIONS));
  const readHooks = () => hookRuns(store, selection, { by: [] }, { limit: MOST_ROWS }, MOST_HOOK_RUNS);

  const callsIn = (groups: Parameters<typeof sumOf>[0]) => sumOf(groups).counts().calls;
  const bash = callsIn((await store.tallyCalls(ofBash(selection), { by: [] })).groups);
  const { groups: modes } = await store.tallyCalls(ofBash(selection), { by: ['permission_mode'] });
  // Pruned days are among the calls, and under no mode.
  const modeUnknown = bash - callsIn(modes.filter(({ values }) => values[0] !== null));
  const bypassed = callsIn(modes.filter(({ values }) => values[0] === 'bypassPermissions'));
  return {
    rules: advice?.rows.slice(0, MOST_RULES).map((row) => pick(row, RULE_FIELDS)) ?? null,
    risks: {
      ...pick(risky, ['quick_ms', 'calls_without_text']),
      rows: risky.rows.map((row) => pick(row, ['risk', 'calls', 'rejected', 'ran_unasked', 'quick_approvals'])),
    },
    failures: {
      causes: failed.causes.map(causeOf),
      rows: failed.rows.flatMap(({ program, remedy, ...row }) =>
        remedy ? { ...causeOf(row), program, remedy: requoted(remedy) } : [],
      ),
    },
    versions: gaps.filter(({ isFault }) => isFault).map(({ gap }) => gap),
    hooks: (reachesEvents && (await unlessForbidden(readHooks))) || null,
    bypass_calls: bypassed || (modeUnknown > 0 ? null : 0),
    mode_unknown_calls: modeUnknown,
  };
}
