import { expect, test } from 'vitest';
import { jsonToWire, piecesToWire } from '../../src/otlp/json/json-to-wire.ts';
import { parseInPieces } from '../../src/otlp/json/parse-json.ts';
import { event, logs } from '../support/records.ts';

const awkward = ['"},{"', '\\', ']},[{\\"', 'é,😀'];
const resourceLogs = Array.from(
  { length: 600 },
  (_, n) => logs([event('tool_result', n, { note: awkward[n % awkward.length].repeat(n % 50) })]).resourceLogs[0],
);
const inPieces = (text) => piecesToWire('logs', parseInPieces(Buffer.from(text)), new Map(), 0);

test.each([
  ['compact', JSON.stringify({ resourceLogs }), true],
  ['printed, with a byte order mark', `\uFEFF${JSON.stringify({ resourceLogs }, null, 2)}\n`, true],
  ['before another list', JSON.stringify({ resourceLogs, later: resourceLogs }), true],
  ['after another list', JSON.stringify({ earlier: resourceLogs, resourceLogs }), true],
  ['after another member', JSON.stringify({ earlier: 1, resourceLogs }), false],
])('a large JSON request gives the same records in pieces: %s', (_, text, isCut) => {
  expect([...parseInPieces(Buffer.from(text))].length > 2).toBe(isCut);
  expect(inPieces(text).equals(jsonToWire('logs', { resourceLogs }, new Map()))).toBe(true);
});

test('a fault in any piece refuses the request', () => {
  const text = JSON.stringify({ resourceLogs });
  const trailingComma = `${text.slice(0, -2)}${' '.repeat(70_000)},]}`;
  for (const faulty of [trailingComma, text.slice(0, -1), `${text}}`, text.replace('"scopeLogs":', '"scopeLogs"')]) {
    expect(() => inPieces(faulty)).toThrow('not valid JSON');
  }
});
