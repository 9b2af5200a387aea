import Type from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { ratio } from '../calls/measures.ts';
import type { StoredCall } from '../store/contract.ts';
import { Groups } from '../store/tallies/groups.ts';
import { CURSOR, NEXT_CURSOR, pageOf } from './asking/cursor.ts';
import { INTERVAL, retentionWarnings } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { choice, each, limit, nullable, PERIOD, Text, Time, Warnings } from './asking/schemas.ts';
import { isoTime, localTime, periodOf } from './asking/time-range.ts';
import { factsOf } from './mixups/conversations.ts';
import { MIXUP_KINDS, type Mixup, type MixupKind } from './mixups/explain.ts';
import { readMixups } from './mixups/read-mixups.ts';
import { remedyFor, systemPromptFor, WEB_TOOLS_NOTE } from './mixups/remedies.ts';
import { CallRow, callRow } from './rows/call-row.ts';

const Kind = choice(MIXUP_KINDS, 'What was confused');
const count = (description: string) => Type.Integer({ description });

const FIGURES = {
  calls: count('Calls of the Claude SDK'),
  ...each(['sandbox_calls', 'client_calls'], Type.Integer()),
  mixups: count('A call that misses two things has two'),
  mixed_up_calls: count('Calls with a mix-up'),
  mixup_rate: nullable(Type.Number(), 'mixed_up_calls ÷ calls'),
  kinds: Type.Object(each(MIXUP_KINDS, Type.Integer()), { description: 'Mix-ups by kind' }),
};

const MixupRow = Type.Object({
  time: Time,
  kind: Kind,
  subject: Type.String({ description: 'The path, package, variable or host' }),
  ...each(['service', 'environment', 'trace_id'], Text),
  remedy: Type.String(),
  failed_call: CallRow,
  made_by: nullable(CallRow, 'The call that made the subject, or read it; null if none did'),
});

class MixupTally {
  readonly calls = { sandbox: 0, client: 0 };
  readonly tools = { sandbox: new Set<string>(), client: new Set<string>() };
  readonly mixups: Mixup[] = [];

  figures() {
    const calls = this.calls.sandbox + this.calls.client;
    const mixed_up_calls = new Set(this.mixups.map(({ failed }) => failed)).size;
    const kinds = MIXUP_KINDS.map((kind) => [kind, this.mixups.filter((mixup) => mixup.kind === kind).length]);
    return {
      calls,
      sandbox_calls: this.calls.sandbox,
      client_calls: this.calls.client,
      mixups: this.mixups.length,
      mixed_up_calls,
      mixup_rate: ratio(mixed_up_calls, calls),
      kinds: Object.fromEntries(kinds) as Record<MixupKind, number>,
    };
  }
}

type Position = [time: number, key: string, what: string];
const positionOf = ({ failed, kind, subject }: Mixup): Position => [failed.time, failed.key, `${kind} ${subject}`];
const compareText = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const newestFirst = (a: Position, b: Position) => b[0] - a[0] || compareText(a[1], b[1]) || compareText(a[2], b[2]);

export const environmentMixups = question({
  path: '/environments/mixups',
  summary: 'Failures caused by confusing the sandbox with the client, newest first, with their rate and remedies',
  dimensions: CALL_DIMENSIONS,
  parameters: { kind: Type.Optional(Type.Array(Kind)), ...INTERVAL, limit: limit(100, 10_000), ...CURSOR },
  answer: Type.Object({
    ...PERIOD,
    total: Type.Object(FIGURES),
    series: Type.Array(Type.Object({ time: Time, ...FIGURES }), {
      description: 'Each bucket of `interval`, by default a day, that has calls; oldest first',
    }),
    services: Type.Array(
      Type.Object({
        service: Text,
        ...FIGURES,
        system_prompt: Type.String({ description: 'A paragraph to add to its system prompt' }),
        note: nullable(Type.String(), 'For a service that uses both environments'),
      }),
      { description: 'Most mix-ups first' },
    ),
    rows: Type.Array(MixupRow),
    ...NEXT_CURSOR,
    warnings: Warnings,
  }),
  async ask(store, { query, selection, zone }) {
    const total = new MixupTally();
    const series = new Groups({ interval: query.interval ?? 'day', zone }, () => new MixupTally());
    const services = new Groups(undefined, () => new MixupTally());
    const talliesOf = ({ time, origin }: StoredCall) =>
      [services.tally([origin.service], time), series.tally([], time), total] as const;

    const found = await readMixups(store, selection, (call) => {
      const side = call.traits.environment === 'sandbox' ? 'sandbox' : 'client';
      const tallies = talliesOf(call);
      for (const tally of tallies) tally.calls[side]++;
      const [{ tools }, tool] = [tallies[0], call.traits.tool_name];
      if (tool !== null && !tools[side].has(tool) && worksOnComputer(call)) tools[side].add(tool);
    });
    const mixups = found.filter(({ kind }) => query.kind?.includes(kind) ?? true);
    for (const mixup of mixups) for (const tally of talliesOf(mixup.failed)) tally.mixups.push(mixup);

    const listed = mixups.toSorted((a, b) => newestFirst(positionOf(a), positionOf(b)));
    const { page, next_cursor } = await pageOf(query, {
      name: 'mixups',
      like: [0, '', ''] as Position,
      read: async (after) => listed.filter((mixup) => !after || newestFirst(after, positionOf(mixup)) < 0),
      positionOf,
    });
    return {
      ...periodOf(selection, zone),
      total: total.figures(),
      series: series.list().map(({ time, tally }) => ({ time: localTime(time ?? 0, zone), ...tally.figures() })),
      services: services
        .list()
        .map(({ values, tally }) => serviceRow(values[0] ?? null, tally))
        .sort((a, b) => b.mixups - a.mixups || compareText(a.service ?? '', b.service ?? '')),
      rows: page.map(mixupRow),
      next_cursor,
      warnings: await retentionWarnings(store, selection.from < (await store.watermark())),
    };
  },
});

const worksOnComputer = (call: StoredCall): boolean =>
  call.traits.environment === 'sandbox' || call.traits.bash_command_class !== null || factsOf(call).effects.length > 0;

function serviceRow(service: string | null, tally: MixupTally) {
  const has = { sandbox: tally.calls.sandbox > 0, client: tally.calls.client > 0 };
  // A filter may have hidden the other side's calls, but not the mix-ups that prove them.
  if (tally.mixups.some(({ kind }) => kind.endsWith('other_environment'))) has.sandbox = has.client = true;
  const note = has.sandbox && has.client ? WEB_TOOLS_NOTE : null;
  return { service, ...tally.figures(), system_prompt: systemPromptFor(tally.tools, has), note };
}

function mixupRow(mixup: Mixup) {
  const { kind, subject, failed, maker } = mixup;
  return {
    time: isoTime(failed.time),
    kind,
    subject,
    service: failed.origin.service,
    environment: failed.traits.environment,
    trace_id: failed.trace_id,
    remedy: remedyFor(mixup),
    failed_call: callRow(failed),
    made_by: maker && callRow(maker),
  };
}
