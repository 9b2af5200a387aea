import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { meaningOf } from '../../shell/meaning/meaning-of.ts';
import { POWERSHELL } from '../../shell/shell-tools.ts';
import type { Selection, StoredCall, StoreReader } from '../../store/contract.ts';
import { Tally } from '../../store/tallies/tally.ts';
import { addExample } from '../advice/history.ts';
import { ORDER, retentionWarnings } from '../asking/grouping.ts';
import { unlessForbidden } from '../asking/limits.ts';
import { question } from '../asking/question.ts';
import { rowOrder } from '../asking/row-order.ts';
import { limit, nullable, PERIOD, Warnings } from '../asking/schemas.ts';
import { where } from '../asking/selection.ts';
import { periodOf } from '../asking/time-range.ts';
import { MEASURE_COLUMNS, MEASURES, Measures, measuresOf, sumOf } from '../rows/call-measures.ts';
import { counted } from '../rows/in-words.ts';
import { kindOf, remedyFor, replacementFor } from './remedies.ts';

const MOST_ROWS = 2000;
/** Each costs a few more reads. */
const MOST_REPLACEMENTS = 10;
const MOST_SAMPLES = 5;
const BY_TIME = 'execution_ms.total';

const CAUSE = {
  failure_cause: nullable(Type.String(), 'Null where no source tells'),
  kind: nullable(Type.String(), '`check` for a check that did its job, `environment` for a broken one, else `other`'),
};
const Failures = Type.Object({
  ...PERIOD,
  total: Measures,
  causes: Type.Array(Type.Object({ ...CAUSE, ...MEASURES })),
  rows: Type.Array(
    Type.Object({
      ...CAUSE,
      program: nullable(Type.String(), 'The main program, else the tool; null for a token that reads only aggregates'),
      ...MEASURES,
      remedy: nullable(Type.String(), 'Null where none is clear'),
      examples: Type.Array(Type.String()),
    }),
  ),
  warnings: Warnings,
});
export type Failures = Static<typeof Failures>;

interface Failed {
  readonly failure_cause: string | null;
  readonly program: string | null;
  readonly tally: Tally;
  readonly examples: string[];
}

export const failures = question({
  path: '/failures',
  summary: 'Failed calls by cause and program, by the time that they took, with remedies',
  dimensions: CALL_DIMENSIONS,
  parameters: { sort: ORDER.sort, limit: limit(100, MOST_ROWS) },
  answer: Failures,
  async ask(store, { query, selection, zone }) {
    const order = rowOrder(query, { by: ['failure_cause', 'program'] }, MEASURE_COLUMNS, BY_TIME);
    const failed = where(selection, 'outcome', 'failed');
    const { groups, isPartial } = await store.tallyCalls(failed, { by: ['failure_cause'] });
    const total = measuresOf(sumOf(groups));
    const byCause = groups.map(({ values: [failure_cause = null], tally }) => failedAs(failure_cause, null, tally));
    const headOf = ({ failure_cause }: Failed) => ({ failure_cause, kind: kindOf(failure_cause) });
    const causes = byCause.map((group) => ({ ...headOf(group), ...measuresOf(group.tally, total.calls) }));

    const found = (await unlessForbidden(() => byProgram(store, failed))) ?? byCause;
    const ordered = order(
      found.map((group) => ({
        ...headOf(group),
        program: group.program,
        ...measuresOf(group.tally, total.calls),
        group,
      })),
    );
    const rows = [];
    let lookedUp = 0;
    let missing: Map<string | null, StoredCall[]> | undefined;
    for (const { group, ...row } of ordered) {
      const isMissing = row.failure_cause === 'command_not_found' && lookedUp++ < MOST_REPLACEMENTS;
      let replacement: string | undefined;
      if (isMissing && row.program) {
        missing ??= await latestMissing(store, failed);
        replacement = await replacementFor(store, row.program, missing.get(row.program) ?? []);
      }
      rows.push({ ...row, remedy: replacement ?? remedyFor(row.failure_cause, row.program), examples: group.examples });
    }

    const warnings = await retentionWarnings(store, isPartial);
    const untold = causes.find(({ failure_cause }) => failure_cause === null)?.calls;
    if (untold) {
      warnings.push(
        `Telemetry has no output, so it does not tell the cause of ${counted(untold, 'failure')}. Transcripts do: run \`toolscope import\` where the sessions ran.`,
      );
    }
    const byTime = rowOrder({}, { by: ['failure_cause'] }, MEASURE_COLUMNS, BY_TIME);
    return { ...periodOf(selection, zone), total, causes: byTime(causes), rows, warnings };
  },
});

const failedAs = (failure_cause: string | null, program: string | null, tally = new Tally()): Failed => ({
  failure_cause,
  program,
  tally,
  examples: [],
});

export function programOf({
  command,
  traits: { tool_name, bash_argv0 },
}: Pick<StoredCall, 'command' | 'traits'>): string | null {
  const main = command && meaningOf(command, tool_name === POWERSHELL ? 'powershell' : 'bash').main;
  return main || (/^(?:unknown|other|unparsed)$/.test(bash_argv0 ?? 'unknown') ? tool_name : bash_argv0);
}

/** Past `MOST_ROWS`, further programs share a row for each cause. */
async function byProgram(store: StoreReader, failed: Selection): Promise<Failed[]> {
  const groups = new Map<string, Failed>();
  for await (const calls of store.scanAlike(failed, true)) {
    for (const call of calls) {
      const { failure_cause } = call.traits;
      let program = programOf(call);
      if (groups.size >= MOST_ROWS && !groups.has(`${failure_cause} ${program}`)) program = null;
      const key = `${failure_cause} ${program ?? ''}`;
      const group = groups.get(key) ?? failedAs(failure_cause, program);
      groups.set(key, group);
      group.tally.addAlike(call);
      const text = call.command ?? call.subject;
      if (text) addExample(group.examples, text);
    }
  }
  return [...groups.values()];
}

/** The latest calls that did not find their program, by that program. */
async function latestMissing(store: StoreReader, failed: Selection) {
  const latest = new Map<string | null, StoredCall[]>();
  for await (const calls of store.scanCalls(where(failed, 'failure_cause', 'command_not_found'))) {
    for (const call of calls) {
      const program = programOf(call);
      if (latest.size < MOST_ROWS || latest.has(program))
        latest.set(program, [...(latest.get(program) ?? []), call].slice(-MOST_SAMPLES));
    }
  }
  return latest;
}
