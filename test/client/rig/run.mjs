#!/usr/bin/env node
// Runs a real Claude Code through a scenario, against a scripted model, and exports its telemetry.
// It runs in a throw-away home, and prints a line of JSON for each call: whether it prompted, and whether it was refused.
// In a scenario, {home} and {cwd} stand for its folders. `--home` names that home, which must not exist yet.
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { prepare, startModel } from './model.mjs';
import { startRecorder } from './recorder.mjs';

const {
  values: options,
  positionals: [scenarioFile],
} = parseArgs({
  allowPositionals: true,
  options: {
    claude: { type: 'string' },
    endpoint: { type: 'string' },
    home: { type: 'string' },
    record: { type: 'string' },
    settings: { type: 'string' },
    protocol: { type: 'string', default: 'http/json' },
    env: { type: 'string', multiple: true, default: [] },
    terminal: { type: 'boolean', default: false },
  },
});
const home = options.home ?? mkdtempSync(join(tmpdir(), 'dev-'));
if (options.home) mkdirSync(home);
const cwd = join(home, 'shop');
const read = (file) => JSON.parse(readFileSync(file, 'utf8').replaceAll('{home}', home).replaceAll('{cwd}', cwd));
const scenario = read(scenarioFile);
const plan = prepare(scenario.script);
const model = await startModel(plan);
const modelUrl = `http://127.0.0.1:${model.address().port}`;
const recorder = options.record && (await startRecorder(options.record, options.protocol));
const endpoint = recorder ? `http://127.0.0.1:${recorder.address().port}` : options.endpoint;
if (!['127.0.0.1', 'localhost', '[::1]'].includes(new URL(endpoint).hostname))
  throw new Error('--endpoint must be on loopback');

const apiKey = 'placeholder-for-the-scripted-model';
mkdirSync(join(home, '.claude'));
mkdirSync(cwd);
writeFileSync(
  join(cwd, 'package.json'),
  JSON.stringify({ name: 'shop', scripts: { test: 'exit 0', lint: 'exit 1', build: 'sleep 0.3' } }),
);
writeFileSync(join(cwd, 'Makefile'), 'all:\n\t@sleep 0.2\nbroken:\n\t@exit 2\n');
writeFileSync(join(cwd, 'deploy.sh'), '#!/bin/sh\necho deployed\n', { mode: 0o755 });
writeFileSync(join(home, '.gitconfig'), '[user]\nname=Dev\nemail=dev@example.com\n');
const tracker = { command: process.execPath, args: [fileURLToPath(new URL('mcp-server.mjs', import.meta.url))] };
const extra = options.settings ? read(options.settings) : {};
writeFileSync(join(home, '.claude/settings.json'), JSON.stringify({ ...scenario.settings, ...extra }));
writeFileSync(
  join(home, '.claude.json'),
  JSON.stringify({
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [apiKey.slice(-20)], rejected: [] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
    ...(scenario.mcp && { mcpServers: { tracker } }),
  }),
);
for (const [name, text] of Object.entries(scenario.files ?? {})) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), Buffer.from(text));
}

// Nothing of the caller's environment is passed on.
const env = {
  HOME: home,
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  SHELL: '/bin/bash',
  TERM: 'xterm-256color',
  LANG: 'C.UTF-8',
  ANTHROPIC_API_KEY: apiKey,
  ANTHROPIC_BASE_URL: modelUrl,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  npm_config_update_notifier: 'false',
  CLAUDE_CODE_ENABLE_TELEMETRY: '1',
  CLAUDE_CODE_ENHANCED_TELEMETRY_BETA: '1',
  OTEL_TRACES_EXPORTER: 'otlp',
  OTEL_LOGS_EXPORTER: 'otlp',
  OTEL_METRICS_EXPORTER: 'otlp',
  OTEL_EXPORTER_OTLP_PROTOCOL: options.protocol,
  OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
  OTEL_TRACES_EXPORT_INTERVAL: '1000',
  OTEL_LOGS_EXPORT_INTERVAL: '1000',
  OTEL_METRIC_EXPORT_INTERVAL: '4000',
  // A fetch that is allowed goes to the scripted model, which hangs up.
  ...(scenario.proxy && { HTTPS_PROXY: modelUrl, HTTP_PROXY: modelUrl, NO_PROXY: '127.0.0.1' }),
  ...scenario.env,
  ...Object.fromEntries(options.env.map((pair) => pair.split(/=(.*)/s).slice(0, 2))),
};
execFileSync(
  'sh',
  [
    '-c',
    'git init -q . && git add . && git commit -qm start && git remote add origin https://git.example.com/acme/shop.git',
  ],
  { cwd, env },
);
const mode = ['--permission-mode', scenario.mode ?? 'default', ...(scenario.args ?? [])];

/** Headless, as the Agent SDK runs it: prompts arrive on stdout and are answered on stdin. */
async function headless() {
  const child = spawn(
    options.claude,
    [
      '-p',
      '--verbose',
      '--input-format',
      'stream-json',
      '--output-format',
      'stream-json',
      ...(scenario.unattended ? [] : ['--permission-prompt-tool', 'stdio']),
      ...mode,
    ],
    { cwd, env, stdio: ['pipe', 'pipe', 'inherit'], timeout: 180_000 },
  );
  const exited = new Promise((resolve) => child.on('exit', resolve));
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  send({ type: 'user', message: { role: 'user', content: plan.key } });
  for await (const line of createInterface({ input: child.stdout })) {
    const message = JSON.parse(line);
    if (message.type === 'result') {
      for (const denial of message.permission_denials)
        plan.calls.find((each) => each.id === denial.tool_use_id).refused = true;
      sleep(1500).then(() => child.stdin.end());
    }
    for (const block of message.type === 'user' ? message.message.content : []) {
      if (block.type === 'tool_result') plan.calls.find((each) => each.id === block.tool_use_id).result = block.content;
    }
    if (message.request?.subtype !== 'can_use_tool') continue;
    const call = plan.calls.find((each) => each.id === message.request.tool_use_id);
    call.prompted = true;
    call.reason = message.request.decision_reason;
    sleep(call.wait ?? 0).then(() => {
      if (call.answer === 'abort')
        return send({ type: 'control_request', request_id: call.id, request: { subtype: 'interrupt' } });
      const response =
        call.answer === 'no' ? { behavior: 'deny', message: 'No.' } : { behavior: 'allow', updatedInput: call.input };
      if (call.switch_to) {
        const request = { subtype: 'set_permission_mode', mode: call.switch_to };
        send({ type: 'control_request', request_id: call.id, request });
      }
      send({ type: 'control_response', response: { subtype: 'success', request_id: message.request_id, response } });
    });
  }
  await exited;
}

/** In a real terminal (tmux): the calls that have an `answer` are the ones expected to prompt, in order. */
async function terminal() {
  const tmux = (...args) => execFileSync('tmux', ['-S', join(home, 'tmux'), ...args], { cwd, env, encoding: 'utf8' });
  const until = async (pattern) => {
    for (let tries = 0; !pattern.test(tmux('capture-pane', '-p')); tries++, await sleep(50)) {
      if (tries > 600) throw new Error(`never saw ${pattern}:\n${tmux('capture-pane', '-p')}`);
    }
  };
  const say = async (text) => {
    tmux('send-keys', '-l', text);
    await sleep(400);
    tmux('send-keys', 'Enter');
  };
  tmux('new-session', '-d', '-x', '160', '-y', '50', options.claude, ...mode);
  try {
    await until(/❯/);
    await sleep(1500);
    await say(plan.key);
    for (const call of plan.calls.filter((each) => each.answer)) {
      await until(/Do you want to/);
      call.prompted = true;
      await sleep(call.wait ?? 600);
      const no = tmux('capture-pane', '-p').match(/(\d)\. No/)[1];
      tmux('send-keys', { yes: '1', always: '2', no, abort: 'Escape' }[call.answer]);
      await sleep(700);
      if (call.answer === 'no' || call.answer === 'abort') await say('go on');
    }
    await until(/Done\./);
    await sleep(2500);
    await say('/exit');
    await sleep(3000);
  } finally {
    try {
      tmux('kill-server');
    } catch {
      /* it has exited already */
    }
  }
}

await (options.terminal ? terminal() : headless());
const calls = plan.calls.map(
  ({ id, name, input, wait, answer, prompted = false, refused = false, reason, result }) => ({
    tool_use_id: id,
    tool: name,
    command: input.command,
    ...(!input.command && { input }),
    prompted,
    refused,
    reason,
    result,
    ...(prompted && { wait_ms: wait ?? 0, answer: answer ?? 'yes' }),
  }),
);
const log = calls.map((call) => JSON.stringify(call)).join('\n');
if (recorder) writeFileSync(join(options.record, 'calls.jsonl'), `${log}\n`);
else await new Promise((resolve) => process.stdout.write(`${log}\n`, resolve));
for (const [folder, name] of [
  [join(home, '.claude/projects'), 'projects'],
  [join(cwd, '.claude'), 'project-settings'],
]) {
  if (recorder && existsSync(folder)) cpSync(folder, join(options.record, name), { recursive: true });
}
rmSync(home, { recursive: true, force: true });
process.exit(0);
