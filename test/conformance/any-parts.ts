import fc from 'fast-check';
import { prepareExport } from '../../src/ingest/prepare-export.ts';
import { jsonToWire } from '../../src/otlp/json/json-to-wire.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { Scrubber } from '../../src/sources/privacy/scrubber.ts';
import { signalOf } from '../support/client.ts';
import { log, logs, span, traces } from '../support/records.ts';

const maybe = (...values) => fc.constantFrom(undefined, ...values);
const SPANS = {
  tool: 'claude_code.tool',
  execution: 'claude_code.tool.execution',
  wait: 'claude_code.tool.blocked_on_user',
};

/** Parts of a few calls that collide in every way: shared ids, missing ids, other traces, other days. */
export const anyParts = fc.array(
  fc.record({
    kind: fc.constantFrom('tool', 'execution', 'wait', 'result', 'decision'),
    session: fc.constantFrom('a', 'a', 'a', 'b'),
    trace: fc.constantFrom(1, 1, 1, 2),
    parent: fc.integer({ min: 1, max: 6 }),
    useId: maybe('x', 'y', 'z'),
    offset: fc.constantFrom(0, 0, 1, 900, 3_600_000, 30 * 3_600_000),
    duration: fc.constantFrom(0, 3, 99, 100, 700, 65_432),
    toolName: fc.constantFrom('Bash', 'Bash', 'Edit'),
    commandClass: maybe('vcs', 'other', 'unknown'),
    success: maybe(true, false),
    decision: maybe('accept', 'reject', 'cancelled', 'unknown'),
    source: maybe('config', 'hook', 'user_temporary', 'user_reject', 'unknown'),
    verdict: maybe(undefined, 'allow', 'block'),
  }),
  { minLength: 1, maxLength: 16, size: 'max' },
);

/** Gives parts their ids, and a time, sessions and traces that no other `round` has. */
export function placed(parts, round: number, start: number) {
  return parts.map((part, index) => ({
    ...part,
    id: index + 1,
    session: `${part.session}${round}`,
    trace: round * 10 + part.trace,
    at: start + part.offset,
    toolName: part.kind === 'wait' || part.kind === 'execution' ? undefined : part.toolName,
  }));
}

function requestOf(part) {
  const { kind, at, duration, decision, source, success } = part;
  const shared = { at, 'session.id': part.session, tool_use_id: part.useId, tool_name: part.toolName };
  const own = {
    tool: { duration_ms: duration, bash_command_class: part.commandClass },
    execution: { duration_ms: duration, success },
    wait: { duration_ms: duration, decision, source },
    result: {
      duration_ms: String(duration),
      success: success?.toString(),
      decision_type: decision,
      decision_source: source,
    },
    decision: { decision, source, classifier_verdict: part.verdict },
  }[kind];
  return SPANS[kind]
    ? traces([
        span(SPANS[kind], part.id, kind === 'tool' ? 999 : part.parent, { trace: part.trace, ...shared, ...own }),
      ])
    : logs([log(`tool_${kind}`, { 'event.sequence': part.id, ...shared, ...own })]);
}

export function entriesOf(request) {
  const signal = signalOf(request);
  return prepareExport(signal, jsonToWire(signal, request, new Map()), new Scrubber(DEFAULT_PRIVACY), new Map())
    .entries;
}

/** Which parts are sent again, in what order all are sent, and where one write ends. */
export const anyDelivery = fc.record({
  repeats: fc.array(fc.nat(), { maxLength: 8 }),
  order: fc.array(fc.nat(), { minLength: 24, maxLength: 24 }),
  cuts: fc.array(fc.boolean(), { minLength: 24, maxLength: 24 }),
});

export function writesOf(parts, { repeats, order, cuts }) {
  const sent = [...parts, ...repeats.map((index) => parts[index % parts.length])]
    .map((part, index) => ({ part, rank: order[index] }))
    .sort((a, b) => a.rank - b.rank);
  const writes = [[]];
  for (const [index, { part }] of sent.entries()) {
    writes.at(-1).push(...entriesOf(requestOf(part)));
    if (cuts[index]) writes.push([]);
  }
  return writes.filter((entries) => entries.length > 0);
}
