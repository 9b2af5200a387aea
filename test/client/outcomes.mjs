// What the real client does with calls under some permissions. Run it under rig/isolated.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const CLAUDE =
  process.env.TEST_CLAUDE ?? here(`node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`);
/** The folder of a PowerShell from conda-forge. */
const POWERSHELL = process.env.TEST_POWERSHELL;

/** Plays a scenario through the real client, which exports to `endpoint`. Resolves with what became of each call. */
export async function play(scenario, endpoint = 'http://127.0.0.1:9', flags = []) {
  const folder = mkdtempSync(join(tmpdir(), 'toolscope-test-'));
  const file = join(folder, 'scenario.json');
  writeFileSync(file, JSON.stringify(scenario));
  const args = [here('rig/run.mjs'), file, '--claude', CLAUDE, '--endpoint', endpoint, ...flags];
  try {
    const { stdout } = await promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 26 });
    return stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const chunks = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));

const described = (name, more = '') => `---\nname: ${name}\ndescription: ${name}\n${more}---\nSay done.\n`;
const FILES = {
  ...Object.fromEntries(
    'src/cart.js src/deep/tax.js web/src/app.js web/.env docs/guide.md README.md .env secrets/key.pem ../notes/todo.txt ../notes/old/a.txt ../other/app.js ../library/index.js'
      .split(' ')
      .map((name) => [name, 'x\n']),
  ),
  '../.claude/agents/reviewer.md': described('reviewer'),
  '../.claude/skills/explain/SKILL.md': described('explain'),
  // A skill prompts only if it asks for something, such as tools.
  ...Object.fromEntries(
    ['release', 'release-notes', 'triage'].map((name) => [
      `../.claude/skills/${name}/SKILL.md`,
      described(name, 'allowed-tools: Bash(true)\n'),
    ]),
  ),
};

/** Resolves with what `use` does, given the client's environment for a PowerShell that stays up meanwhile. */
async function withPowerShell(use) {
  const WARM = mkdtempSync(join(tmpdir(), 'toolscope-test-'));
  execFileSync('mkfifo', ['in', 'out'], { cwd: WARM });
  const env = {
    WARM,
    HOME: WARM,
    PATH: '/usr/bin:/bin',
    DOTNET_ROOT: `${POWERSHELL}/lib/dotnet`,
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
  const args = ['-NoProfile', '-NonInteractive', '-File', here('warm/serve.ps1')];
  const server = spawn(`${POWERSHELL}/bin/pwsh`, args, {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
    timeout: 280_000,
  });
  try {
    const PATH = `${here('warm')}:${dirname(process.execPath)}:${env.PATH}`;
    return await use({ WARM, PATH, CLAUDE_CODE_USE_POWERSHELL_TOOL: '1', CLAUDE_CODE_PWSH_PARSE_TIMEOUT_MS: '60000' });
  } finally {
    server.kill();
    rmSync(WARM, { recursive: true });
  }
}

/** Undefined where the client found the input invalid, and so never judged it. */
function outcomeOf({ prompted, refused, result }) {
  if (prompted) return 'prompt';
  const text = JSON.stringify(result ?? null);
  if (refused || /No such tool available|has been denied|deny rule|denied by your/.test(text)) return 'deny';
  return result === undefined || text.includes('<tool_use_error>') ? undefined : 'allow';
}

/**
 * Each of `cases` ({tool, input}) with its `outcome`. Paths are written for the home /home/dev and the working
 * directory /home/dev/shop. The permissions stand in the user's settings, or with `layer: 'project'` in the project's.
 * The shell prefix keeps Bash commands from running, and MCP servers too: give those cases apart.
 */
export const outcomesOf = (set) =>
  set.cases.some(({ tool }) => tool === 'PowerShell') ? withPowerShell((env) => played(set, env)) : played(set);

async function played({ permissions, layer, mode, files, cases }, more = {}) {
  const env = {
    ...(cases.some(({ tool }) => tool === 'Bash') && { CLAUDE_CODE_SHELL_PREFIX: '/bin/true' }),
    CLAUDE_CODE_ENABLE_TELEMETRY: '0',
    ...more,
  };
  const placed = (value) => JSON.parse(JSON.stringify(value).replaceAll('/home/dev', '{home}'));
  const isProject = layer === 'project';
  const outcomes = [];
  for (const session of chunks(cases, 400)) {
    const calls = await play({
      mcp: session.some(({ tool }) => tool.startsWith('mcp__')),
      proxy: true,
      args: ['--tools', 'Bash,PowerShell,Read,Edit,Write,NotebookEdit,Glob,Grep,WebFetch,WebSearch,Agent,Skill'],
      mode,
      env,
      settings: { skipWebFetchPreflight: true, ...(!isProject && placed({ permissions })) },
      files: {
        ...FILES,
        ...(isProject && { '.claude/settings.json': JSON.stringify(placed({ permissions })) }),
        ...files,
      },
      script: chunks(
        session.map(({ tool, input }) => ({ tool, input: placed(input), answer: 'no' })),
        40,
      ),
    });
    outcomes.push(
      ...calls.map((call, at) => ({
        ...session[at],
        outcome: outcomeOf(call),
        said: call.reason ?? (call.prompted ? undefined : call.result),
      })),
    );
  }
  return outcomes;
}
