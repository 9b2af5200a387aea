import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RECORD_LIMITS, TRUNCATED } from '../../src/calls/limits.ts';
import { decodeRequest } from '../../src/otlp/protobuf/decode-request.ts';
import { maskCommand } from '../../src/sources/claude-code/command-text.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { Scrubber } from '../../src/sources/privacy/scrubber.ts';
import { recordName } from '../../src/sources/record-name.ts';
import { readDatabase } from '../faults/kill-under-load.ts';
import { signalOf } from '../support/client.ts';
import { spawnService } from '../support/command-line.ts';
import { RECORDINGS, recordedRequests, recordingFile } from '../support/recordings.ts';
import { attributes, event, log, logs, metrics, point, run, span, tool, traces } from '../support/records.ts';
import { toProtobuf } from '../support/reference-codec.ts';
import { scratch } from '../support/scratch.ts';
import { exportRequest, TRANSPORTS } from '../support/transports.ts';

const CONTENT_ATTRIBUTES =
  `user_prompt prompt prompt_text response body tool_input error new_context system_prompt_preview
  user_system_prompt system_reminders response.model_output response.thinking_output tool_result tools hook_definitions
  content diff output old_string exception.message gen_ai.system_instructions gen_ai.tool.definitions
  gen_ai.tool.call.arguments gen_ai.tool.call.result`.split(/\s+/);

const COMMANDS = [
  'TOKEN=hush1 npm publish',
  'export AWS_SECRET_ACCESS_KEY="hush2"; aws s3 ls',
  'git clone https://bob:hush3@example.com/a.git',
  'curl -H "Authorization: Bearer hush4hush4hush4" -u bob:hush5 https://example.com/?api_key=hush6',
  'mysql -u root -phush7 && psql --password=hush8',
  'echo ghp_hush9A23456789012345678901234567890',
];

/** Content is marked `prose<place>;`, and each piece of it holds a secret. Every secret starts with `hush`. */
function planted() {
  const places = [];
  const prose = (place) => `prose${places.push(place)}; and API_KEY=hush0`;
  const content = (where) => Object.fromEntries(CONTENT_ATTRIBUTES.map((key) => [key, prose(`${key} of ${where}`)]));
  const parameters = (command) =>
    JSON.stringify({ bash_command: command.split(' ')[0], full_command: command, description: prose('description') });
  const messages = (where) => JSON.stringify([{ role: 'user', parts: [{ type: 'text', content: prose(where) }] }]);
  const resource = {
    'process.command_line': `claude -p "${prose('command line')}"`,
    'vcs.repository.url.full': 'https://bob:hush10@example.com/a.git',
    'deploy.api_key': 'hush11',
  };
  const nested = { kvlistValue: { values: attributes({ text: prose('a map'), password: 'hush12' }) } };
  const requests = [
    traces(
      [
        ...COMMANDS.map((full_command, n) => tool(n, { full_command })),
        {
          ...tool(10, content('a span')),
          events: [
            { name: 'tool.output', attributes: attributes({ ...content('a span event'), bash_command: COMMANDS[0] }) },
          ],
        },
        {
          ...run(10),
          status: { code: 2, message: prose('a status') },
          links: [{ attributes: attributes(content('a link')) }],
        },
        span('anthropic.messages.create', 900, 0, {
          'gen_ai.input.messages': messages('input messages'),
          'gen_ai.output.messages': messages('output messages'),
        }),
      ],
      resource,
    ),
    logs([
      ...COMMANDS.map((command, n) =>
        event('tool_result', n, { tool_parameters: parameters(command), tool_input: JSON.stringify({ command }) }),
      ),
      event('tool_decision', 11, { tool_parameters: '{"full_command":"TOKEN=hush13 cut o' }),
      { ...log('user_prompt', content('an event')), body: { stringValue: prose('a body') } },
      { ...log('not_yet_invented', { authorization: 'hush14' }), body: nested },
    ]),
    metrics([point('claude_code.cost.usage', 1, content('a point'))]),
    logs([{ body: { stringValue: 'hush15 of another program' } }], { 'service.name': 'other' }),
    traces([{ ...tool(12, { full_command: 'hush16' }), spanId: '' }]),
  ];
  requests[0].resourceSpans[0].scopeSpans[0].scope = {
    name: 'a scope',
    attributes: attributes({ prompt: prose('a scope'), api_key: 'hush18' }),
  };
  return { requests, places };
}

/** The database's files as they lie, its archive unpacked, and what the service printed. */
function everythingWritten(file, { stdout, stderr }) {
  const files = readdirSync(dirname(file)).map((name) => readFileSync(join(dirname(file), name)));
  const packed = readDatabase(file, (db) => db.prepare('SELECT body FROM archive WHERE packed').pluck().all());
  return [...files, ...packed.map((body) => brotliDecompressSync(body)), stdout, stderr].join('\n');
}

test.each([[[]], [['--keep-content']]])('what reaches the disk and the log, with the flags %j', async (flags) => {
  const file = scratch('toolscope.db');
  const service = await spawnService(['--db', file, '--log-level', 'debug', ...flags]);
  const { requests, places } = planted();
  for (const [n, transport] of TRANSPORTS.entries()) {
    for (const request of requests) {
      // Another session each time, or the later ones would be dropped as duplicates before they could leak.
      const own = JSON.parse(JSON.stringify(request).replaceAll('"s1"', `"s${n}"`));
      expect((await exportRequest(service, transport, own)).outcome).toBe('ok');
    }
  }
  expect((await service.post('/v1/logs', '{"hush17')).status).toBe(400);

  const written = everythingWritten(file, service.output);
  expect(written.match(/.{0,30}hush\d+/g)).toBeNull();
  expect(places.filter((_, n) => written.includes(`prose${n + 1};`))).toEqual(flags.length > 0 ? places : []);
  expect(written).toContain('TOKEN=__MASKED__ npm publish');
});

function eachScrubbed(request, privacy, take) {
  const scrubber = new Scrubber({ ...DEFAULT_PRIVACY, ...privacy });
  const signal = signalOf(request);
  decodeRequest(signal, toProtobuf(signal, request), new Map(), (record) => {
    const name = recordName(record);
    if (name !== null) take(record, (each) => scrubber.scrub(each, name));
  });
}

const recorded = readdirSync(RECORDINGS)
  .filter((name) => existsSync(recordingFile(name)))
  .flatMap(recordedRequests);
const PRIVACIES = [{}, { keepContent: true }, { commands: false, pseudonymKey: 'key' }];
const bytesOf = (record) => Buffer.concat([record.source.resourceBytes, record.bytes]).toString('latin1');
const expectIdempotent = (record, scrub) => {
  const once = scrub(record);
  expect(bytesOf(scrub(once))).toBe(bytesOf(once));
};

test('scrubbing a scrubbed record changes nothing', () => {
  for (const privacy of PRIVACIES) {
    for (const request of [...recorded, ...planted().requests]) eachScrubbed(request, privacy, expectIdempotent);
  }
  const piece = fc.constantFrom(...COMMANDS, 'TOKEN=', '"password":', '--token ', ...'{}[]"\'\\ \n:,x', TRUNCATED);
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
  const value = fc.oneof(text, fc.dictionary(fc.constantFrom('full_command', 'token', 'a'), text).map(JSON.stringify));
  const property = fc.property(value, fc.constantFrom(...PRIVACIES), (sent, privacy) => {
    const values = { full_command: sent, tool_parameters: sent, tool_input: sent, prompt: sent, 'url.full': sent };
    eachScrubbed(logs([event('tool_result', 1, values)]), privacy, expectIdempotent);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('a command that is cut stays marked as cut, wherever the cut falls', () => {
  for (let room = 0; room < 40; room++) {
    const once = maskCommand(
      `${'x'.repeat(RECORD_LIMITS.command - room)} TOKEN=hush --password hush ${'y'.repeat(50)}`,
    );
    expect(once.slice(-40)).toMatch(/^(?!.*hush).*\[truncated\]$/);
    expect(maskCommand(once).slice(-60)).toBe(once.slice(-60));
  }
});

test('of what real clients send, only content and secrets are taken', () => {
  const changed = new Set();
  for (const request of recorded) {
    eachScrubbed(request, {}, (record, scrub) => {
      const scrubbed = scrub(record);
      expect(scrubbed.source.resource.toObject()).toEqual(record.source.resource.toObject());
      for (const [key, value] of Object.entries(record.attributes.toObject())) {
        if (JSON.stringify(scrubbed.attributes.get(key)) !== JSON.stringify(value)) changed.add(key);
      }
    });
  }
  expect([...changed].sort()).toEqual([
    'error',
    'full_command',
    'gen_ai.input.messages',
    'gen_ai.output.messages',
    'gen_ai.tool.definitions',
    'prompt',
    'prompt_text',
    'response',
    'tool_input',
    'tool_parameters',
    'user_prompt',
  ]);
});
