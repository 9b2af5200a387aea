import Type from 'typebox';
import { JOIN_SETTING_NAMES } from '../../calls/call.ts';
import { FOREIGN_COUNTER, receivedCounter } from '../../ingest/counters.ts';
import { SIGNALS, type Signal } from '../../otlp/records.ts';
import { VERSION } from '../../runtime/package-files.ts';
import { Problem } from '../../runtime/problem.ts';
import { QUERY_LIMITS, type StoreReader, type Summary } from '../../store/contract.ts';
import { FAULTS } from '../../store/faults.ts';
import { DUPLICATES_COUNTER } from '../../store/refused-entries.ts';
import { DAY } from '../../store/tallies/time-buckets.ts';
import { unlessForbidden } from '../asking/limits.ts';
import { type Asked, question } from '../asking/question.ts';
import { choice, each, nullable, Time } from '../asking/schemas.ts';
import { isoTime } from '../asking/time-range.ts';
import { checkCommands, checkSignals } from './check-clients.ts';
import { checkClocks } from './check-clocks.ts';
import { checkDelivery, rejections } from './check-delivery.ts';
import { checkLimits } from './check-limits.ts';
import { checkSdkContent } from './check-sdk-content.ts';
import { checkUpgrade, faultFinding, storeFindings } from './check-store.ts';
import { Coverage, coverageFindings, coverageOf } from './coverage.ts';
import { type Check, Finding } from './finding.ts';

const CHECKS: readonly Check[] = [
  checkUpgrade,
  checkLimits,
  checkDelivery,
  checkClocks,
  checkSignals,
  checkCommands,
  checkSdkContent,
];
const TOO_MANY_VALUES: Finding = {
  code: 'too_many_values',
  level: 'problem',
  message: `Recent calls have over ${QUERY_LIMITS.groups} distinct users or versions, so some checks were left out.`,
  fix: 'Look for a client or Collector that sends a new user id or version each time, or ask about a narrower range.',
};
/** The counter that marks a store whose traffic was generated. */
export const GENERATED_COUNTER = 'generated';

const count = (description: string) => Type.Integer({ description });
/** A count of the whole service. */
const overall = (description: string) => nullable(Type.Integer(), `${description}. Null for a limited token`);

/** Why figures for the selection are missing, problems first. */
export async function findingsOf(
  store: StoreReader,
  summary: Summary,
  { selection, now, limits }: Pick<Asked, 'selection' | 'now' | 'limits'>,
) {
  const latest = Math.min(now, selection.to, Math.max(0, ...summary.records.map(({ last }) => last)));
  const recent = { ...selection, from: Math.max(selection.from, latest - 7 * DAY) };
  const findings: Finding[] = [];
  for (const check of CHECKS) {
    try {
      findings.push(...((await unlessForbidden(() => check({ store, summary, recent, now, limits }))) ?? []));
    } catch (error) {
      if (!(error instanceof Problem && error.kind === 'too_large')) throw error;
      if (!findings.includes(TOO_MANY_VALUES)) findings.push(TOO_MANY_VALUES);
    }
  }
  return findings.sort((a, b) => Number(a.level === 'note') - Number(b.level === 'note'));
}

export const status = question({
  path: '/status',
  summary: 'What has arrived, what is missing or unjoined, and the setting that would fix it',
  parameters: {},
  answer: Type.Object({
    version: Type.String(),
    generated: Type.Boolean({ description: 'Whether this is the demo, whose traffic is generated' }),
    findings: Type.Array(Finding),
    fault: nullable(
      Type.Object({ cause: choice(Object.keys(FAULTS), 'Also the code of its finding'), message: Type.String() }),
      'Why exports are not stored right now',
    ),
    calls: Type.Integer(),
    since: nullable(Time, 'The time of the first record; for a limited token, the day of its first call'),
    last_received: nullable(Time, 'When a record of Claude Code or the Claude SDK last arrived'),
    received: Type.Object(each(SIGNALS, overall('Valid records, duplicates included'))),
    duplicates: overall('Records that had arrived before'),
    foreign: overall('Records of other programs: acknowledged, and not stored'),
    rejected: overall('Records that were invalid, or older than retention'),
    unjoined_parts: overall('Spans that wait for their tool span'),
    database_bytes: overall('The size of the store'),
    ...each(JOIN_SETTING_NAMES, Type.Number()),
    upgrade_progress: nullable(Type.Number(), 'From 0 to 1, while new fields are filled in from the archive'),
    retained_from: nullable(Time, 'Retention has removed the calls before this'),
    coverage: nullable(Coverage, 'Who is missing, if there is a roster and the token may see people'),
    rows: Type.Array(
      Type.Object({
        signal: choice(SIGNALS, 'Its kind'),
        name: Type.String(),
        count: count('Distinct'),
        first: Time,
        last: Time,
      }),
      { description: 'What the archive holds. Empty for a limited token' },
    ),
  }),
  async ask(store, { selection, now, limits, ...asked }) {
    const summary = await store.summary();
    const fault = asked.fault ?? summary.fault ?? null;
    const counter = (name: string) => summary.counters[name] ?? { count: 0, last: 0 };
    const lastReceived = Math.max(...SIGNALS.map((signal) => counter(receivedCounter(signal)).last));
    const unlessLimited = (figure: number) => (limits ? null : figure);
    const received = SIGNALS.map((signal) => [signal, unlessLimited(counter(receivedCounter(signal)).count)]);
    const watermark = await store.watermark();
    const coverage = await coverageOf(store, now, limits);
    return {
      version: VERSION,
      generated: counter(GENERATED_COUNTER).count > 0,
      findings: [
        ...(fault ? [faultFinding(fault)] : []),
        ...(await findingsOf(store, summary, { selection, now, limits })),
        ...coverageFindings(coverage),
        ...((await unlessForbidden(() => storeFindings(store))) ?? []),
      ],
      fault,
      calls: (await store.tallyCalls(selection, { by: [] })).groups[0]?.tally.counts().calls ?? 0,
      since: summary.records.length > 0 ? isoTime(Math.min(...summary.records.map(({ first }) => first))) : null,
      last_received: lastReceived > 0 ? isoTime(lastReceived) : null,
      received: Object.fromEntries(received) as Record<Signal, number | null>,
      duplicates: unlessLimited(counter(DUPLICATES_COUNTER).count),
      foreign: unlessLimited(counter(FOREIGN_COUNTER).count),
      rejected: unlessLimited(rejections(summary).reduce((sum, { count }) => sum + count, 0)),
      unjoined_parts: unlessLimited(summary.unjoinedParts),
      database_bytes: unlessLimited(summary.bytes),
      ...summary.settings,
      upgrade_progress: summary.upgradedShare,
      retained_from: watermark > 0 ? isoTime(watermark) : null,
      coverage,
      rows: (limits ? [] : summary.records).map((row) => ({
        ...row,
        first: isoTime(row.first),
        last: isoTime(row.last),
      })),
    };
  },
});
