import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { scratch } from '../support/scratch.ts';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const CLAUDE = process.env.TEST_CLAUDE ?? here(`node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`);

/** Plays a scenario through the real client, which exports to `endpoint`. Resolves with what became of each call. */
export async function play(scenario, endpoint = 'http://127.0.0.1:9', flags = []) {
  const file = scratch('scenario.json');
  writeFileSync(file, JSON.stringify(scenario));
  const args = [here('rig/run.mjs'), file, '--claude', CLAUDE, '--endpoint', endpoint, ...flags];
  const { stdout } = await promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 26 });
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const chunks = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));

/** What the client does with each command under some permissions. The shell prefix keeps any of them from running. */
export async function outcomesOf(permissions, commands) {
  const env = { CLAUDE_CODE_SHELL_PREFIX: '/bin/true', CLAUDE_CODE_ENABLE_TELEMETRY: '0' };
  const outcomes = [];
  for (const session of chunks(commands, 400)) {
    const script = chunks(
      session.map((bash) => ({ bash, answer: 'no' })),
      40,
    );
    for (const { command, prompted, refused } of await play({ settings: { permissions }, env, script })) {
      outcomes.push([command, prompted ? 'prompt' : refused ? 'deny' : 'allow']);
    }
  }
  return Object.fromEntries(outcomes);
}
