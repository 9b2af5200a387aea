import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { toolscope } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { CLAUDE, play } from './outcomes.mjs';

const ENDPOINT = 'OTEL_EXPORTER_OTLP_ENDPOINT';
const SCRIPT = [
  { bash: 'git status' },
  { bash: 'npm test', wait: 500, answer: 'yes' },
  { bash: 'make broken', wait: 300, answer: 'no' },
];

/** Runs setup over some settings. Resolves with its output and the file that it leaves. */
async function setUp(url, before = '{}', { flags = [], managed = scratch() } = {}) {
  const HOME = scratch();
  const file = join(HOME, '.claude', 'settings.json');
  fs.mkdirSync(join(HOME, '.claude'), { recursive: true });
  fs.writeFileSync(file, before);
  const output = await toolscope(['setup', '--yes', '--url', url, ...flags], {
    env: { HOME, TOOLSCOPE_MANAGED_DIR: managed },
  });
  return { ...output, text: fs.readFileSync(file, 'utf8') };
}

/** The client, with telemetry off in its shell, so that only the settings can turn it on. */
const work = (text, flags = []) =>
  play(
    { script: SCRIPT, files: { '../.claude/settings.json': text }, env: { CLAUDE_CODE_ENABLE_TELEMETRY: '' } },
    undefined,
    flags,
  );

/** An endpoint that notes the `Authorization` of each export. */
async function listener() {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.headers.authorization);
    request.resume().on('end', () => response.end());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

test('what setup writes gives the right figures by class, with no token', async () => {
  const service = await serve();
  await work((await setUp(service.url)).text);
  const { rows } = await service.get('/bash/classes');
  const figures = rows.map(({ bash_command_class, calls, accepted, rejected }) => [
    bash_command_class,
    calls,
    accepted,
    rejected,
  ]);
  expect(figures.sort()).toEqual([
    ['build_test', 1, 0, 1],
    ['package_manager', 1, 1, 0],
    ['vcs', 1, 1, 0],
  ]);
});

test.for([
  ['a comment', (text) => `// mine\n${text}`],
  ['a trailing comma', (text) => text.replace(/\s*}\s*$/, ',}')],
])('with %s the client sends nothing, and setup refuses', async ([, spoil]) => {
  const { url, seen } = await listener();
  const spoilt = spoil((await setUp(url)).text);
  await work(spoilt);
  expect([seen, (await setUp(url, spoilt)).code]).toEqual([[], 1]);
});

test("a headers helper's credential would come here, and after --replace it does not", async () => {
  const otelHeadersHelper = scratch('helper.sh');
  fs.writeFileSync(otelHeadersHelper, `#!/bin/sh\necho '{"Authorization": "Bearer company"}'`, { mode: 0o755 });
  const { url, seen } = await listener();
  const { text } = await setUp(url, JSON.stringify({ otelHeadersHelper }), { flags: ['--replace'] });
  await work(JSON.stringify({ ...JSON.parse(text), otelHeadersHelper }));
  expect(new Set(seen.splice(0))).toEqual(new Set(['Bearer company']));
  await work(text);
  expect(new Set(seen)).toEqual(new Set([undefined]));
});

// The client gets an /etc of its own, so this is left out where the machine has managed settings.
test.skipIf(fs.existsSync('/etc/claude-code'))('managed settings win, as setup says', async () => {
  const [ours, theirs, etc, wrapper] = [await listener(), await listener(), scratch(), scratch('claude')];
  const managed = join(etc, 'claude-code');
  fs.mkdirSync(managed, { recursive: true });
  fs.writeFileSync(join(managed, 'managed-settings.json'), JSON.stringify({ env: { [ENDPOINT]: theirs.url } }));
  const inside = `mount -t overlay overlay -o lowerdir=${etc}:/etc /etc && exec "$0" "$@"`;
  fs.writeFileSync(wrapper, `#!/bin/sh\nexec unshare --mount sh -c '${inside}' ${CLAUDE} "$@"`, { mode: 0o755 });
  const { text, stderr } = await setUp(ours.url, '{}', { managed });
  await work(text, ['--claude', wrapper]);
  expect(stderr).toContain('telemetry goes to their endpoint');
  expect([ours.seen.length, theirs.seen.length > 0]).toEqual([0, true]);
});
