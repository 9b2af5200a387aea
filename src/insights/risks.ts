import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { membersOf } from '../calls/fields.ts';
import { RISK_NAMES } from '../shell/programs/entry.ts';
import { SHELL_TOOLS } from '../shell/shell-tools.ts';
import { ALL_TIME, type Selection, type StoreReader } from '../store/contract.ts';
import { ORDER } from './asking/grouping.ts';
import { unlessForbidden } from './asking/limits.ts';
import { question } from './asking/question.ts';
import { columnsOf, rowOrder } from './asking/row-order.ts';
import { choice, nullable, PERIOD, Warnings } from './asking/schemas.ts';
import { where } from './asking/selection.ts';
import { hasNoEnd, isoTime } from './asking/time-range.ts';
import { CANCELLED, MEASURES, sumOf } from './rows/call-measures.ts';
import { counted } from './rows/in-words.ts';
import { callStats } from './stats.ts';

const RiskMeasures = Type.Object({
  ...MEASURES,
  quick_approvals: nullable(
    Type.Integer(),
    'Prompts accepted within `quick_ms`; null for a token that reads only aggregates',
  ),
});
const Risks = Type.Object({
  ...PERIOD,
  quick_ms: Type.Number(),
  calls_without_text: Type.Integer({ description: 'Shell calls whose risks are unknown' }),
  total: RiskMeasures,
  rows: Type.Array(
    Type.Object({
      risk: choice(RISK_NAMES, 'A call with several risks is in the row of each, and once in the total'),
      ...RiskMeasures.properties,
      calls_url: Type.String({ description: 'Lists these calls' }),
    }),
  ),
  warnings: Warnings,
});
export type Risks = Static<typeof Risks>;

export const risks = question({
  path: '/risks',
  summary: 'Risky calls: how many ran unasked, were approved too quickly to have been read, or were refused',
  dimensions: CALL_DIMENSIONS,
  parameters: {
    quick_ms: Type.Number({
      minimum: 0,
      maximum: 600_000,
      default: 2000,
      description: 'An approval within this was quick',
    }),
    ...ORDER,
    ...CANCELLED,
  },
  answer: Risks,
  async ask(store, { query: { quick_ms, cancelled, ...query }, selection, ...asked }) {
    const order = rowOrder(query, { by: ['risk'] }, columnsOf(RiskMeasures), 'ran_unasked');
    const risky = where(selection, 'risk', ...RISK_NAMES);
    const { answer } = await callStats(
      store,
      { ...asked, query: cancelled ? { cancelled } : {}, selection: risky },
      { by: ['risk'] },
    );
    const quick = await unlessForbidden(() => quickApprovals(store, risky, quick_ms));
    const quickOf = (risk: string | null) => (quick ? (quick.get(risk) ?? 0) : null);
    const rows = answer.rows.map((row) => {
      const risk = row.risk as Risks['rows'][number]['risk'];
      return { ...row, risk, quick_approvals: quickOf(risk), calls_url: callsUrl(selection, risk) };
    });

    const unread = where(where(selection, 'tool_name', ...SHELL_TOOLS), 'purpose', null);
    const calls_without_text = sumOf((await store.tallyCalls(unread, { by: [] })).groups).counts().calls;
    const { from, to, total, warnings } = answer;
    if (calls_without_text > 0 && (await store.summary()).upgradedShare !== null) {
      warnings.push(
        'Calls that release 0.1 stored have no risks until `toolscope serve` or `rebuild` has finished upgrading them.',
      );
    } else if (calls_without_text > 0) {
      warnings.push(
        `The risks of ${counted(calls_without_text, 'shell call')} are unknown, for want of command text. Clients send it with OTEL_LOG_TOOL_DETAILS=1.`,
      );
    }
    return {
      from,
      to,
      quick_ms,
      calls_without_text,
      total: { ...total, quick_approvals: quickOf(null) },
      rows: order(rows),
      warnings,
    };
  },
});

function callsUrl(selection: Selection, risk: string): string {
  const { from, to, filters } = selection;
  const query = new URLSearchParams({ risk });
  if (from !== ALL_TIME.from) query.set('from', isoTime(from));
  if (!hasNoEnd(selection)) query.set('to', isoTime(to));
  for (const { dimension, values } of filters.filter((filter) => filter.dimension !== 'risk')) {
    for (const value of values) query.append(value === null ? 'missing' : dimension, value ?? dimension);
  }
  return `/api/v1/calls?${query}`;
}

/** By risk, and under null in all. */
async function quickApprovals(store: StoreReader, risky: Selection, quickMs: number) {
  const counts = new Map<string | null, number>();
  for await (const calls of store.scanCalls(where(where(risky, 'decided_by', 'person'), 'decision', 'accept'))) {
    for (const { wait_ms, traits } of calls) {
      if (wait_ms === null || wait_ms > quickMs) continue;
      for (const risk of [null, ...membersOf(traits.risks)]) counts.set(risk, (counts.get(risk) ?? 0) + 1);
    }
  }
  return counts;
}
