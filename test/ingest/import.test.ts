import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { importFile } from '../../src/ingest/files/import-file.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { signalOf } from '../support/client.ts';
import { toolscope } from '../support/command-line.ts';
import { zstd } from '../support/compressions.ts';
import { generatedBodies, sendBodies } from '../support/generated.ts';
import { openStore } from '../support/new-store.ts';
import { recordedBodies, recordedRequests, recordings } from '../support/recordings.ts';
import { event, logs, metrics, point, tool, traces } from '../support/records.ts';
import { toProtobuf } from '../support/reference-codec.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';

const REQUESTS = [
  traces([tool(1, { full_command: 'echo "}\u2028\\"' }), tool(2)]),
  logs([event('tool_result', 1)]),
  metrics([point('claude_code.cost.usage', 1)]),
];
const LINES = REQUESTS.map((request) => JSON.stringify(request));
const MESSAGES = REQUESTS.map((request) => toProtobuf(signalOf(request), request));
const printed = (indent) => REQUESTS.map((request) => JSON.stringify(request, null, indent)).join('\n');

function framed(messages) {
  return Buffer.concat(
    messages.flatMap((message) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(message.length);
      return [length, message];
    }),
  );
}

async function importer() {
  const { writer, reader } = await openStore();
  const file = scratch('export');
  async function read(content) {
    writeFileSync(file, content);
    const problems = [];
    const { records } = await importFile(writer, DEFAULT_PRIVACY, file, {
      onRead() {},
      onProblem: (text) => problems.push(text),
    });
    return [records, ...problems];
  }
  return { read, reader };
}

test('every format gives the same records, plain, gzip or zstd', async () => {
  const { read, reader } = await importer();
  const formats = {
    lines: `${LINES.join('\n')}\n`,
    'lines from Windows': `\ufeff\r\n${LINES.join('\r\n\r\n')}`,
    'files laid end to end': LINES.map((line) => `\ufeff${line}\n`).join(''),
    printed: printed(2),
    'printed without indentation': printed(1).replace(/^ +/gm, ''),
    'printed after a blank line': `\n${printed('\t')}`,
    'a list': `[\n${LINES.join(',\n')}\n]`,
    'one object': JSON.stringify(Object.assign({}, ...REQUESTS)),
    'protobuf behind lengths': framed(MESSAGES),
    'zstd protobuf behind lengths': framed(MESSAGES.map((message) => zstd(message))),
    'zstd JSON behind lengths': framed(LINES.map((line) => zstd(Buffer.from(line)))),
  };
  for (const [name, content] of Object.entries(formats)) {
    expect(await read(content), name).toEqual([4]);
    expect(await read(gzipSync(content)), name).toEqual([4]);
    const [start, rest] = [Buffer.from(content).subarray(0, 700), Buffer.from(content).subarray(700)];
    expect(await read(Buffer.concat([zstd(start), zstd(rest, { withSize: true })])), name).toEqual([4]);
  }
  for (const [n, message] of MESSAGES.entries()) expect(await read(gzipSync(message))).toEqual([n === 0 ? 2 : 1]);
  expect(await read('')).toEqual([0]);
  expect((await reader.summary()).records.map(({ count }) => count).sort()).toEqual([1, 1, 2]);
});

test('what cannot be read is named by its place, and the rest is stored', async () => {
  const { read } = await importer();
  const [spans, events, points] = LINES;
  const cases = [
    [[spans, events.slice(0, 60), points].join('\n'), 3, 'line 2: not valid JSON'],
    [[spans, '', 'oops', points].join('\r\n'), 3, 'line 3: not valid JSON'],
    [['# exported today', spans].join('\n'), 2, 'line 1: not valid JSON'],
    [[spans, '{"a":1}', points].join('\n'), 3, 'line 2: has none of resourceSpans, resourceLogs, resourceMetrics'],
    [`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 0, expect.stringContaining('line 1: has none')],
    [
      [events, spans.replace(/"spanId":"\w+"/, '"spanId":"1"')].join('\n'),
      2,
      expect.stringMatching(/^line 2: 1 rejected/),
    ],
    [printed(2).replace('"resource": {', '"resource" {'), 2, 'line 4: not valid JSON'],
    [framed(MESSAGES).subarray(0, -3), 3, 'message 3: the file ends in the middle of it'],
    [framed([MESSAGES[0], Buffer.of(0x0a, 9), MESSAGES[2]]), 3, 'message 2: not an OTLP protobuf request'],
    [
      Buffer.concat([zstd(Buffer.from(`${spans}\n`)), zstd(Buffer.from(events)).subarray(0, -3)]),
      2,
      expect.stringContaining('middle of a zstd frame'),
    ],
    [gzipSync(spans).subarray(0, 40), 0, expect.stringContaining('unexpected end of file')],
    [Buffer.from(`\ufeff${spans}`, 'utf16le'), 0, expect.stringContaining('UTF-8')],
    [Buffer.from(spans, 'utf16le').swap16(), 0, expect.stringContaining('UTF-8')],
  ];
  for (const [content, ...expected] of cases) expect(await read(content)).toEqual(expected);
});

test('export and then import gives the same answers, and import names the file and line that it cannot read', async () => {
  const first = await serve();
  for (const { name, isJson } of recordings) {
    if (isJson) await first.send(...recordedRequests(name));
    else await sendBodies(first, recordedBodies(name));
  }
  await sendBodies(first, generatedBodies({ calls: 200 }));
  const { stdout } = await toolscope(['export', '--db', first.store.db]);

  const folder = scratch();
  writeFileSync(join(folder, 'all.jsonl'), stdout);
  writeFileSync(join(folder, 'cut.jsonl'), `\n${stdout.slice(0, 100)}`);
  const imported = await toolscope(['import', 'cut.jsonl', 'all.jsonl', '--db', 'new.db'], { cwd: folder });
  expect(imported).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('toolscope: cut.jsonl: line 2: not valid JSON\n'),
  });

  const second = await serve({}, { store: { db: join(folder, 'new.db') } });
  const routes = [
    '/bash/classes',
    '/calls?limit=10000',
    '/usage?group_by=model',
    '/sessions?limit=500',
    '/events?limit=10000',
    '/environments/mixups',
  ];
  for (const route of routes) expect(await second.get(route), route).toEqual(await first.get(route));
  const { rows } = await first.get('/status');
  expect((await second.get('/status')).rows).toEqual(rows);

  // What came by import is recognised when its client sends it again.
  await sendBodies(second, recordedBodies('protobuf-2.1.358'));
  await second.send(...recordedRequests('details-2.1.358'));
  expect((await second.get('/status')).rows).toEqual(rows);
}, 180_000);
