import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LONGEST_ROW_BYTES } from '../../src/ingest/files/read-transcripts.ts';
import { toolscope } from '../support/command-line.ts';
import { recordingFile } from '../support/recordings.ts';
import { tool, traces } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { fileText } from '../support/stored-text.ts';
import { answer, lines, reply, use } from '../support/transcripts.ts';

function folderWith(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

const PRIVATE = [
  { ...answer(0, '', ''), message: { content: 'my private prompt' } },
  reply(1, { type: 'text', text: 'my private plan' }),
  reply(2, use('a', 'curl -u ann:Tr0ub4dor https://example.com')),
  answer(3, 'a', 'Exit code 7\nmy private output', { is_error: true }, { toolUseResult: 'my private output' }),
  reply(4, { type: 'tool_use', id: 'b', name: 'Write', input: { file_path: '/pay.csv', content: 'my private file' } }),
  answer(5, 'b', 'my private echo'),
];

test('what a transcript has that we cannot read is counted, and loses nothing else', async () => {
  const [first, ...rest] = PRIVATE;
  const odd = [{ type: 'from-the-future' }, [1], null, { type: 'assistant', message: 7 }];
  const image = (bytes) => answer(9, 'c', [{ type: 'image', source: { data: 'A'.repeat(bytes) } }]);
  const cwd = folderWith({
    'a.jsonl': `\ufeff${lines([first, ...odd, image(5e6), image(LONGEST_ROW_BYTES), ...rest]).replaceAll('\n', '\r\n')}{"type":"ass`,
    'empty.jsonl': '',
    'notes.txt': lines(PRIVATE),
    'agent.meta.json': '{"agentType":"general-purpose"}',
    'otlp.jsonl': JSON.stringify(traces([tool(1)])),
  });
  symlinkSync(cwd, join(cwd, 'loop'));
  const db = scratch('toolscope.db');
  expect(await toolscope(['import', '.', '--db', db, '--keep-content'], { cwd })).toMatchObject({
    code: 0,
    stdout: `otlp.jsonl: imported 1 record
1 transcript: imported 3 records, skipped 1 incomplete line, 4 unknown rows, 1 overlong line
Skipped 3 other files.\n`,
  });
  const { stdout } = await toolscope(['export', '--db', db]);
  expect(stdout).toContain('pay.csv');
  expect(stdout + fileText(db)).not.toMatch(/my private|Tr0ub4dor/);
});

test('a damaged OTLP file in a folder is named, and the transcripts beside it are stored', async () => {
  const cwd = folderWith({ 'a.jsonl': lines(PRIVATE), 'otlp.jsonl': JSON.stringify(traces([tool(1)])).slice(0, -9) });
  expect(await toolscope(['import', '.', '--db', scratch('toolscope.db')], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1 transcript: imported 3 records'),
    stderr: expect.stringContaining('otlp.jsonl: line 1: not valid JSON'),
  });
});

test("with no path, import sends this person's own transcripts to a service, under their name and privacy settings", async () => {
  const token = 'a-token-for-this-test-only';
  const service = await serve({ ingest_token: token });
  const home = scratch();
  mkdirSync(join(home, 'projects/shop'), { recursive: true });
  writeFileSync(join(home, 'projects/shop/a.jsonl'), lines(PRIVATE));
  const run = (...flags) =>
    toolscope(['import', '--url', service.url, '--user', 'Ann@example.com', '--drop-commands', ...flags], {
      env: { CLAUDE_CONFIG_DIR: home },
    });
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('needs a valid --ingest-token') });
  expect((await run('--ingest-token', token)).code).toBe(0);
  expect((await service.get('/calls')).rows).toMatchObject([
    { tool_name: 'Write', subject: null, user: 'ann@example.com' },
    { bash_argv0: 'curl', command: null, exit_code: 7, user: 'ann@example.com' },
  ]);
  expect(
    await toolscope(['import', '--url', `http://0.0.0.0:${service.httpPort}`], { env: { CLAUDE_CONFIG_DIR: home } }),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('https://'),
  });
});

test('scan answers from the transcripts in a home, proposes only additions, and leaves nothing behind', async () => {
  const [HOME, TMPDIR] = [scratch(), scratch()];
  const scan = (...flags) => toolscope(['scan', ...flags], { env: { HOME, TMPDIR }, cwd: HOME });
  expect(await scan()).toMatchObject({ code: 0, stdout: expect.stringContaining(join(HOME, '.claude', 'projects')) });

  for (const name of ['terminal', 'every-tool', 'parallel'])
    cpSync(recordingFile(`sessions/${name}-2.1.358`, 'projects'), join(HOME, '.claude/projects'), { recursive: true });
  const { stdout } = await scan('--from', '2026-01-01');
  for (const line of [
    /^You lost at least [\d.]+ s at 29 prompts, of 44 calls in 7 transcripts\.$/m,
    /^package_manager +11 +100% /m,
    /^no-such-program +command_not_found +1 /m,
    /^Bash\(npm run lint\) +5 .* thin: 5 approvals, no refusal$/m,
    /toolscope import && toolscope failures --from 2026-01-01$/m,
    /toolscope scan --from 2026-01-01 --apply$/m,
    /^\d+ requests, \$0\.\d+\.$/m,
  ])
    expect(stdout).toMatch(line);

  writeFileSync(join(HOME, '.claude/settings.json'), '{"permissions":{"allow":["Bash(npm run lint)"]}}');
  const { total, usage, advice } = JSON.parse((await scan('--json', '--filter', 'tool_name=Bash')).stdout);
  expect([total.calls, usage]).toEqual([28, null]);
  expect(advice.settings.permissions.allow).toContain('Bash(make all)');
  expect(advice.settings.permissions.allow).not.toContain('Bash(npm run lint)');
  expect([readdirSync(HOME), readdirSync(TMPDIR)]).toEqual([['.claude'], []]);
});

test("an old client's few known deciders make no rate and no 0", async () => {
  const [db, HOME] = [scratch('toolscope.db'), scratch()];
  const run = async (...words) => (await toolscope([...words, '--db', db], { env: { HOME }, cwd: HOME })).stdout;
  await run('import', recordingFile('sessions/every-tool-2.1.268', 'projects'));
  expect(await Promise.all([run('stats'), run('risks'), run('teams')])).toEqual([
    expect.stringMatching(/^total +10 +– +– +– +33% /m),
    expect.stringMatching(/^any +3 +– +– +– +1$/m),
    expect.stringMatching(/^total +– +23 +– /m),
  ]);
});

test("advice that finds no rule in one person's calls names --personal", async () => {
  const [db, HOME] = [scratch('toolscope.db'), scratch()];
  await toolscope(['import', '--db', db, recordingFile('sessions/terminal-2.1.358', 'projects')], { env: { HOME } });
  const { stdout } = await toolscope(['advice', '--db', db], { env: { HOME }, cwd: HOME });
  expect(stdout).toMatch(/^No rule is proposed.*\n.*--personal/);
});

test("scan gives no 0 for what an old client's transcripts do not tell", async () => {
  const [HOME, folder] = [scratch(), recordingFile('sessions/every-tool-2.1.268', 'projects')];
  const { stdout } = await toolscope(['scan', folder], { env: { HOME }, cwd: HOME });
  expect(stdout).toMatch(/^23 calls in 2 transcripts\. The time lost is unknown\.$/m);
  expect(stdout).toMatch(/^Read +3 +– +0% +–$/m);
  expect(stdout).toMatch(/^3 risky calls \(.*\)\.$/m);
  expect(stdout).toMatch(/toolscope import \S+projects && toolscope risks$/m);
});
