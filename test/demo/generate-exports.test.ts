import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { collectorBatches } from '../../src/demo/collector-batches.ts';
import { encodeBatch } from '../../src/demo/encode-batch.ts';
import { generateExports } from '../../src/demo/generate-exports.ts';
import { generateSessions } from '../../src/demo/model/generate-sessions.ts';

const options = { calls: 4000, users: 200, days: 10, end: Date.parse('2026-03-04T15:00:00Z') };
const sessions = [...generateSessions(options)];
const calls = sessions.flatMap((session) => session.turns.flatMap((turn) => turn.calls));
const exports = [...generateExports(sessions)];
const recording = (path: string) => readFileSync(new URL(`../recordings/${path}`, import.meta.url), 'utf8').trim();

/** Every `record name: attribute key: value type` in OTLP JSON requests. */
function attributeShapes(bodies: string[]): Set<string> {
  const shapes = new Set<string>();
  for (const body of bodies) {
    JSON.parse(body, (_, node) => {
      const name = node?.body?.stringValue ?? (node?.spanId && node.name);
      for (const { key, value } of name ? node.attributes : []) {
        shapes.add(`${name}: ${key}: ${Object.keys(value)[0]?.replace(/int|double/, 'number')}`);
      }
      return node;
    });
  }
  return shapes;
}

describe('generated traffic', () => {
  it('depends on its options alone', () => {
    expect([...generateSessions(options)]).toEqual(sessions);
    expect(generateSessions({ ...options, seed: 2 }).next().value?.id).not.toBe(sessions[0]?.id);
  });

  it('has exactly the calls asked for, each with its own id, and none after the end', () => {
    expect(new Set(calls.map((call) => call.toolUseId)).size).toBe(options.calls);
    expect(Math.max(...sessions.map((session) => session.end))).toBeLessThanOrEqual(options.end);
  });

  it('is sent in time order, with some retries and with children before their parents', () => {
    expect(exports.map((each) => each.sentAt)).toEqual(exports.map((each) => each.sentAt).sort((a, b) => a - b));
    expect(exports.some((each) => each.isRetry)).toBe(true);
    const spans = exports.flatMap((each) => (each.signal === 'traces' && !each.isRetry ? each.records : []));
    const position = new Map(spans.map((span, index) => [span.spanId, index]));
    const late = spans.filter((span, index) => span.parentSpanId && !((position.get(span.parentSpanId) ?? 0) > index));
    expect(late).toEqual([]);
  });

  it('has prompts that overlap, and prompts that are left open for hours', () => {
    const prompts = [...generateSessions({ ...options, calls: 20_000 })].map(({ turns }) =>
      turns
        .flatMap((turn) => turn.calls.filter(({ permission }) => permission.decidedBy === 'person'))
        .map(({ start, permission }) => ({ start, end: start + permission.waitMs })),
    );
    const overlapping = prompts.flatMap((own) =>
      own.filter((a) => own.some((b) => b.start < a.start && a.start < b.end)),
    );
    expect(overlapping.length / prompts.flat().length).toSatisfy((share: number) => share > 0.01 && share < 0.1);
    expect(prompts.flat().some(({ start, end }) => end - start > 12 * 3_600_000)).toBe(true);
  });

  it('has about seven records a call, of about the size of real ones', () => {
    const batches = [...collectorBatches(exports)];
    const records = batches.reduce((sum, batch) => sum + batch.records, 0);
    const bytes = batches.reduce((sum, batch) => sum + encodeBatch(batch, 'protobuf').length, 0);
    expect(records / options.calls).toSatisfy((ratio: number) => ratio > 6.5 && ratio < 8);
    expect(bytes / records).toSatisfy((size: number) => size > 1000 && size < 1250);
  });

  it.each(['2.1.200', '2.1.268', '2.1.358'] as const)(
    'gives the parts of a call the attributes that %s sends',
    (version) => {
      const isOwn = (shape: string) => /^claude_code\.tool\S*: (?!user\.|app\.|vcs\.|team\.|department)/.test(shape);
      const real = attributeShapes(recording(`headless-${version}/otlp.jsonl`).split('\n'));
      const alike = sessions.slice(0, 20).map((session) => ({ ...session, person: { ...session.person, version } }));
      const batches = [...collectorBatches(generateExports(alike))];
      const generated = attributeShapes(batches.map((batch) => encodeBatch(batch, 'json').toString()));
      expect([...real].filter(isOwn).filter((shape) => !generated.has(shape))).toEqual([]);
    },
  );

  it('gives programs the class that the real client gives', () => {
    const lines = recording('command-classes.jsonl').split('\n');
    const real = new Map(lines.map((line) => JSON.parse(line)).map((row) => [row.bash_argv0, row.bash_command_class]));
    const commands = calls.flatMap((call) => call.command ?? []).filter((each) => each.commandClass !== 'unparsed');
    expect(commands.filter((command) => real.get(command.argv0) !== command.commandClass)).toEqual([]);
  });
});
