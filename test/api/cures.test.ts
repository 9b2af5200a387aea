import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/otlp/limits.ts';
import { clientOf } from '../support/client.ts';
import { recordedRequests } from '../support/recordings.ts';
import { event, log, logs, run, tool, traces, wait } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';

const DAY = 86_400_000;
const TODAY = Date.now();
const CLIENT = { 'service.name': 'claude-code', 'service.version': '2.1.358' };

/** The spans and the events of one call, as a client that is set up well sends them. */
function call(n, { daysAgo = 0, resource = CLIENT, email = 'ann@example.com', session = 's1', ...values } = {}) {
  const own = { at: TODAY - daysAgo * DAY, 'session.id': session, 'user.email': email || undefined };
  const decision = event('tool_decision', n, { ...own, decision: 'accept', source: 'user_temporary' });
  return {
    spans: traces([tool(n, { ...own, full_command: 'git status', ...values }), wait(n, own), run(n, own)], resource),
    events: logs([{ ...decision, timeUnixNano: `${own.at}000000` }], resource),
  };
}
const whole = (...args) => Object.values(call(...args));
const BODY = JSON.stringify(call(9).spans);
const days = (signal) => [4, 3, 2, 1].map((daysAgo) => call(10 + daysAgo, { daysAgo })[signal]);

async function breakOff({ httpPort }) {
  const socket = connect(httpPort, '127.0.0.1');
  const head = 'POST /v1/traces HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\nexpect: 100-continue';
  socket.write(`${head}\r\ncontent-length: 1000\r\n\r\n`);
  await once(socket, 'data');
  // A second request on another connection lets this one pass the guard.
  await fetch(`http://127.0.0.1:${httpPort}/api/v1/access`);
  socket.destroy();
}

/** What a client does wrong, and words of the advice. To follow it is to send a whole call, the right way. */
const CAUSES = [
  ['nothing_received', () => {}, 'toolscope env'],
  [
    'events_without_spans',
    ({ send }) => send(...whole(2, { daysAgo: 5 }), ...days('events')),
    'OTEL_TRACES_EXPORTER=otlp',
  ],
  [
    'spans_without_events',
    ({ send }) => send(...whole(2, { daysAgo: 5 }), ...days('spans')),
    'OTEL_LOGS_EXPORTER=otlp',
  ],
  ['no_command_text', ({ send }) => send(...whole(2, { full_command: undefined })), 'OTEL_LOG_TOOL_DETAILS=1'],
  [
    'client_too_old',
    ({ send }) => send(...whole(2, { daysAgo: 8, resource: { ...CLIENT, 'service.version': '2.1.200' } })),
    'Update',
  ],
  [
    'unjoined_parts',
    ({ send }) => send(traces([wait(1, { at: TODAY, 'user.email': 'ann@example.com' })], CLIENT)),
    'claude_code.tool spans',
  ],
  ['exports_to_wrong_path', ({ post }) => post('/v1/traces/v1/traces', BODY), 'no path'],
  ['exports_to_wrong_path', ({ post }) => post('/', BODY, { 'content-type': 'application/x-protobuf' }), '/v1/traces'],
  ['grpc_to_http_port', ({ httpPort }) => clientOf(0, httpPort).grpc('logs', Buffer.alloc(0)), 'http/protobuf'],
  [
    'only_metrics',
    ({ send }) => send(...recordedRequests('headless-2.1.358').filter((each) => each.resourceMetrics)),
    'OTEL_LOGS_EXPORTER=otlp',
  ],
  ['exports_interrupted', breakOff, 'slept'],
  ['exports_undecodable', ({ post }) => post('/v1/traces', BODY, { 'content-encoding': 'gzip' }), 'Content-Encoding'],
  ['exports_unsupported', ({ post }) => post('/v1/traces', BODY, { 'content-type': 'text/plain' }), 'http/protobuf'],
  [
    'exports_too_large',
    ({ post }) => post('/v1/traces', Buffer.alloc(LIMITS.bodyBytes + 1)).catch(() => {}),
    'max_size',
  ],
  [
    'http_to_grpc_port',
    ({ grpcPort }) => fetch(`http://127.0.0.1:${grpcPort}/v1/traces`, { method: 'POST' }),
    'HTTP port',
  ],
  ['rejected_records', ({ send }) => send(traces([{ ...tool(3), spanId: 'abc' }])), 'processor'],
  [
    'other_agent',
    ({ send }) =>
      send(
        logs([{ ...log('x', { 'event.name': 'codex.tool_result' }), body: {} }], { 'service.name': 'codex_cli_rs' }),
      ),
    'Codex',
  ],
  [
    'other_agent',
    ({ send }) =>
      send(logs([{ ...log('x', { 'event.name': 'gemini_cli.tool_call' }), body: {} }], { 'service.name': 'other' })),
    'Gemini CLI',
  ],
];

const findings = async (service) => (await service.get('/status')).findings;

test.for(CAUSES)('%s is found, and its advice cures it', async ([code, cause, advice]) => {
  let later = 0;
  const service = await serve({}, { now: () => Date.now() + later });
  await cause(service);
  const found = async () => (await findings(service)).find((each) => each.code === code)?.fix;
  await expect.poll(found, { timeout: 20_000 }).toContain(advice);
  await service.send(...whole(1));
  // A refused export shows for a day.
  later = DAY + 1000;
  expect(await findings(service)).toEqual([]);
});

test('a missing token is cured by the header that the advice gives', async () => {
  let later = 0;
  const service = await serve({ ingest_token: 'in' }, { now: () => Date.now() + later });
  await service.post('/v1/traces', BODY);
  await expect.poll(async () => (await findings(service))[0].code, { timeout: 20_000 }).toBe('exports_without_token');
  const [, name, value] = /"(\w+)=(.*)"/.exec((await findings(service))[0].fix);
  const headers = { [name]: value.replace('<ingest token>', 'in') };
  await service.post('/v1/traces', JSON.stringify(call(1).spans), headers);
  await service.post('/v1/logs', JSON.stringify(call(1).events), headers);
  later = DAY + 1000;
  expect(await findings(service)).toEqual([]);
});

test('where the service drops commands, the advice is to change the service', async () => {
  const dropping = await serve({ drop_commands: true });
  await dropping.send(...whole(1));
  expect(await findings(dropping)).toMatchObject([{ fix: expect.stringContaining('TOOLSCOPE_DROP_COMMANDS=false') }]);
  expect((await dropping.get('/advice')).command_text.next_step).toContain('--drop-commands');
  await dropping.close();
  const keeping = await serve({ drop_commands: 'false' }, { store: dropping.store });
  await keeping.send(...whole(2));
  expect(await findings(keeping)).toEqual([]);
});

test("a call whose spans are still on their way is no reason to doubt a sender's settings", async () => {
  const service = await serve();
  await service.send(...whole(1, { daysAgo: 1 }), call(2).events);
  expect(await findings(service)).toEqual([]);
});

test('someone in the roster who has no email is found by the id that the advice gives', async () => {
  const roster = scratch('roster.csv');
  writeFileSync(roster, 'user,team\nann@example.com,payments\nbob,search\n');
  const service = await serve({ roster });
  await service.send(...whole(1));
  expect(await findings(service)).toMatchObject([
    { code: 'roster_silent', fix: expect.stringContaining('enduser.id=') },
  ]);
  await service.send(...whole(2, { email: '', session: 's2', resource: { ...CLIENT, 'enduser.id': 'bob' } }));
  expect(await findings(service)).toEqual([]);
});
