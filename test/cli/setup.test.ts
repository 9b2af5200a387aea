import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { expect, test } from 'vitest';
import { CLI, spawnService, toolscope } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';

const ENDPOINT = 'OTEL_EXPORTER_OTLP_ENDPOINT';
const REMOTE = ['--url', 'https://scope.example.com'];
const MINE = '{\r\n\t"model": "opus",\r\n\t"permissions": {"allow": ["Bash(ls:*)"]},\r\n\t"env": {"EDITOR": "vi"}\r\n}';

/** A throw-away home on a pretended system. Its PATH has only stand-ins, which note their arguments. */
function home({ settings = undefined, platform = 'linux', programs = ['systemctl', 'launchctl'] } = {}) {
  const [HOME, PATH] = [scratch('my 100% home'), scratch()];
  const file = join(HOME, '.claude', 'settings.json');
  fs.mkdirSync(dirname(file), { recursive: true });
  if (settings !== undefined) fs.writeFileSync(file, settings);
  for (const name of programs)
    fs.writeFileSync(join(PATH, name), `#!/bin/sh\necho "$*" >> ${PATH}/calls`, { mode: 0o755 });
  fs.writeFileSync(join(PATH, 'platform.cjs'), `Object.defineProperty(process, 'platform', { value: '${platform}' })`);
  const env = { HOME, PATH, TOOLSCOPE_MANAGED_DIR: scratch(), NODE_OPTIONS: `--require ${PATH}/platform.cjs` };
  const text = () => fs.readFileSync(file, 'utf8');
  return {
    ...env,
    env,
    file,
    text,
    variables: () => JSON.parse(text()).env,
    calls: () => fs.readFileSync(join(PATH, 'calls'), 'utf8').trim().split('\n'),
    setup: (args, more = {}) => toolscope(['setup', '--yes', ...args], { env: { ...env, ...more } }),
  };
}

async function freePorts() {
  const { httpPort, grpcPort, close } = await serve();
  await close();
  return { httpPort, flags: ['--http-port', `${httpPort}`, '--grpc-port', `${grpcPort}`] };
}

test('settings are merged, with a backup, and undone to the byte', async () => {
  const { setup, file, text, variables } = home({ settings: MINE });
  const { stdout } = await setup([...REMOTE, '--ingest-token', 'hush']);
  expect(stdout).toContain(`+ ${ENDPOINT}=https://scope.example.com`);
  expect(stdout).not.toContain('hush');
  expect(JSON.parse(text())).toMatchObject(JSON.parse(MINE));
  expect(variables()).toMatchObject({
    CLAUDE_CODE_ENABLE_TELEMETRY: '1',
    OTEL_EXPORTER_OTLP_HEADERS: 'Authorization=Bearer hush',
  });
  expect((await setup(REMOTE)).stdout).toContain('already set up');
  await setup(['--url', 'https://moved.example.com', '--details']);
  expect(variables()).toMatchObject({ OTEL_LOG_TOOL_DETAILS: '1', [ENDPOINT]: 'https://moved.example.com' });
  expect(variables().OTEL_EXPORTER_OTLP_HEADERS).toBeUndefined();
  expect(fs.readFileSync(`${file}.toolscope-backup`, 'utf8')).toBe(MINE);

  await setup(['--undo']);
  expect([text(), fs.readdirSync(dirname(file))]).toEqual([MINE, ['settings.json']]);
  expect((await setup(['--undo'])).stdout).toContain('nothing to undo');
});

test('settings in UTF-16 are read, and undone to the byte', async () => {
  const settings = Buffer.from(`\ufeff${MINE}`, 'utf16le');
  const { setup, file, variables } = home({ settings });
  await setup(REMOTE);
  expect(variables()).toMatchObject({ EDITOR: 'vi', [ENDPOINT]: REMOTE[1] });
  await setup(['--undo']);
  expect(fs.readFileSync(file)).toEqual(settings);
});

test('managed settings in Latin-1 count, but a file of your own is not written over', async () => {
  const settings = Buffer.from(JSON.stringify({ by: 'Zoé', env: { [ENDPOINT]: 'https://vendor.example' } }), 'latin1');
  const { setup, TOOLSCOPE_MANAGED_DIR } = home();
  fs.mkdirSync(TOOLSCOPE_MANAGED_DIR, { recursive: true });
  fs.writeFileSync(join(TOOLSCOPE_MANAGED_DIR, 'managed-settings.json'), settings);
  expect((await setup(REMOTE)).stderr).toContain('Managed settings override yours');
  expect((await home({ settings }).setup(REMOTE)).stderr).toContain('save it as UTF-8');
});

test('command text that managed settings or the shell turn on is not sent in clear either', async () => {
  const { setup, env, TOOLSCOPE_MANAGED_DIR } = home();
  const [details, plain] = [{ OTEL_LOG_TOOL_DETAILS: '1' }, ['--url', 'http://scope.example.com']];
  expect((await toolscope(['env', ...plain], { env: { ...env, ...details } })).stderr).toContain('in clear');
  fs.mkdirSync(TOOLSCOPE_MANAGED_DIR, { recursive: true });
  fs.writeFileSync(join(TOOLSCOPE_MANAGED_DIR, 'managed-settings.json'), JSON.stringify({ env: details }));
  expect((await setup(plain)).stderr).toContain('in clear');
});

test.for([undefined, '', '{}', '{"env": null}', '\ufeff{"env": {}}'])('%j is undone', async (settings) => {
  const { setup, file, text } = home({ settings });
  await setup(REMOTE);
  expect(text()).toContain(ENDPOINT);
  await setup(['--undo']);
  expect(fs.existsSync(file) ? text() : undefined).toBe(settings);
});

test('undo keeps later edits, and a linked file stays a link', async () => {
  const { setup, file, text, variables } = home();
  const real = scratch('dotfile.json');
  fs.writeFileSync(real, '{}');
  fs.symlinkSync(real, file);
  await setup(REMOTE);
  fs.writeFileSync(file, JSON.stringify({ theme: 'dark', env: { ...variables(), OTEL_LOGS_EXPORTER: 'console' } }));
  expect((await setup(['--undo'])).stdout).toContain('OTEL_LOGS_EXPORTER stays');
  expect(JSON.parse(text())).toEqual({ theme: 'dark', env: { OTEL_LOGS_EXPORTER: 'console' } });
  expect(fs.lstatSync(file).isSymbolicLink()).toBe(true);
});

test.for([
  ['n\n', 1],
  ['', 1],
  ['y\n', 0],
])('the change is shown first, and the answer is %j', async ([answer, code]) => {
  const { env, text } = home({ settings: MINE });
  const child = spawn(process.execPath, [CLI, 'setup', ...REMOTE], { env });
  expect(String(await once(child.stdout, 'data'))).toContain('+ CLAUDE_CODE_ENABLE_TELEMETRY=1');
  expect(text()).toBe(MINE);
  child.stdin.end(answer);
  expect([(await once(child, 'close'))[0], text() === MINE]).toEqual([code, code === 1]);
});

test.for([ENDPOINT, 'OTEL_EXPORTER_OTLP_LOGS_ENDPOINT'])('another %s is replaced only when asked', async (name) => {
  const settings = JSON.stringify({
    env: { [name]: 'https://vendor.example', OTEL_EXPORTER_OTLP_HEADERS: 'key=hush' },
  });
  const { setup, text } = home({ settings });
  expect((await setup(REMOTE)).stderr).toContain('--replace');
  expect((await setup([...REMOTE, '--replace', '--dry-run'])).stdout).toContain(`- ${name}=https://vendor.example`);
  expect(text()).toBe(settings);
  await setup([...REMOTE, '--replace']);
  expect(text()).not.toMatch(/vendor|hush/);
  await setup(['--undo']);
  expect(text()).toBe(settings);
  expect((await home().setup(REMOTE, { [name]: 'https://vendor.example' })).stderr).toContain('in this shell');
});

test.for(['{"a": 1', '[]', '{"env": "x"}', '{"env": {}, "env": {}}', '{\n// mine\n}', '{"a": 1,}'])(
  '%j is left alone',
  async (settings) => {
    const { setup, text } = home({ settings });
    expect(await setup(REMOTE)).toMatchObject({ code: 1, stderr: expect.stringMatching(/^toolscope: .*\n$/) });
    expect(text()).toBe(settings);
  },
);

test('systemd gets a user unit, which runs the service', async () => {
  const { setup, HOME, PATH, calls } = home();
  const { httpPort, flags } = await freePorts();
  const unit = join(HOME, '.config/systemd/user/toolscope.service');
  const done = setup(flags, { TOOLSCOPE_DROP_COMMANDS: '1' });
  await expect.poll(() => fs.existsSync(unit), { timeout: 30_000 }).toBe(true);

  const valuesOf = (key) =>
    fs
      .readFileSync(unit, 'utf8')
      .match(new RegExp(`^${key}=.*`, 'gm'))
      .join()
      .match(/"[^"]*"/g)
      .map((word) => JSON.parse(word).replaceAll('%%', '%'));
  const env = Object.fromEntries(valuesOf('Environment').map((each) => each.split('=')));
  expect(env).toMatchObject({
    TOOLSCOPE_DB: join(HOME, '.local/share/toolscope/toolscope.db'),
    TOOLSCOPE_DROP_COMMANDS: 'true',
  });
  const [program, ...args] = valuesOf('ExecStart');
  const child = spawn(program, args, { env: { ...env, HOME, PATH } });
  const { stdout } = await done;
  await expect.poll(() => fs.existsSync(env.TOOLSCOPE_DB), { timeout: 30_000 }).toBe(true);
  child.kill();
  await once(child, 'close');
  expect(stdout).toMatch(new RegExp(`(running|answers) at http://127.0.0.1:${httpPort}`));
  expect(calls().slice(-2)).toEqual(['--user enable toolscope.service', '--user restart toolscope.service']);

  const again = (await setup(['--dry-run'])).stdout;
  expect([again.includes('    TOOLSCOPE_DROP_COMMANDS=true'), /^ {2}[-+] /m.test(again)]).toEqual([true, false]);
  await setup(['--undo']);
  expect(calls().at(-1)).toBe('--user disable --now toolscope.service');
  expect([fs.existsSync(unit), fs.existsSync(env.TOOLSCOPE_DB)]).toEqual([false, true]);
});

test('launchd gets an agent, and tokens, since macOS does not say whose a connection is', async () => {
  const { setup, HOME, calls, variables, env } = home({ platform: 'darwin' });
  const agent = join(HOME, 'Library/LaunchAgents/local.toolscope.plist');
  const { stdout } = await setup([...(await freePorts()).flags, '--db', join(HOME, 'a&b.db')]);
  expect(stdout).toContain('Nothing answers');
  expect(fs.readFileSync(agent, 'utf8')).toMatch(/cli\.js<\/string><string>serve<.*a&#38;b\.db/s);
  const token = variables().OTEL_EXPORTER_OTLP_HEADERS.replace('Authorization=Bearer ', '');
  expect(fs.readFileSync(agent, 'utf8')).toContain(`<key>TOOLSCOPE_INGEST_TOKEN</key><string>${token}<`);
  expect((await toolscope(['env'], { env })).stdout).toContain(token);
  expect((await setup(['--dry-run'])).stdout).not.toMatch(/^ {2}[-+] /m);

  const readToken = fs.readFileSync(/the token in (.*)\.\n/.exec(stdout)[1], 'utf8').trim();
  const { url } = await spawnService([], { env });
  const statusOf = async (bearer) =>
    (await fetch(`${url}/api/v1/calls`, { headers: { authorization: `Bearer ${bearer}` } })).status;
  expect([await statusOf('none'), await statusOf(readToken)]).toEqual([401, 200]);
  await setup(['--undo']);
  expect([calls(), fs.existsSync(agent)]).toEqual([
    [`bootstrap gui/${process.getuid()} ${agent}`, `unload ${agent}`],
    false,
  ]);
});

test('elsewhere the steps are printed', async () => {
  const { setup, variables } = home({ programs: [] });
  const { httpPort, flags } = await freePorts();
  expect((await setup(flags)).stdout).toMatch(/1\. Start it: .* --env-file ".*service\.env" .* serve\n/);
  expect(variables()[ENDPOINT]).toBe(`http://127.0.0.1:${httpPort}`);
});

test('nothing is changed if another program has the port', async () => {
  const [{ setup, file }, { httpPort }] = [home(), await serve()];
  expect((await setup(['--http-port', `${httpPort}`, '--grpc-port', '0'])).stderr).toContain('is in use');
  expect(fs.existsSync(file)).toBe(false);
});

test('managed settings pin what a developer could turn off', async () => {
  const { stdout } = await toolscope(['env', '--scope', 'managed', '--ingest-token', 'abc', ...REMOTE]);
  expect(JSON.parse(stdout).env).toMatchObject({
    [ENDPOINT]: 'https://scope.example.com',
    OTEL_EXPORTER_OTLP_HEADERS: 'Authorization=Bearer abc',
    OTEL_LOGS_EXPORTER: 'otlp',
    OTEL_TRACES_EXPORTER: 'otlp',
    OTEL_TRACES_SAMPLER: 'always_on',
  });
});

test('a second setup, in a new shell, keeps what the first chose and shows what changes', async () => {
  const { setup, HOME } = home({ programs: [] });
  const [db, kept] = [join(HOME, "ann's.db"), join(HOME, '.local/share/toolscope/service.env')];
  const first = { TOOLSCOPE_READ_TOKEN: 'hush', TOOLSCOPE_RETAIN_CALLS_DAYS: '30', TOOLSCOPE_LOG_LEVEL: 'info' };
  await setup(['--db', db, '--drop-commands', '--http-port', '5318'], first);
  const { stdout } = await setup(['--retain-calls-days', '60'], { TOOLSCOPE_LOG_LEVEL: '' });
  expect(stdout).not.toContain('hush');
  expect(stdout.match(/^ {2}[-+] .*/gm).sort()).toEqual([
    '  + TOOLSCOPE_RETAIN_CALLS_DAYS=60',
    '  - TOOLSCOPE_LOG_LEVEL=info',
    '  - TOOLSCOPE_RETAIN_CALLS_DAYS=30',
  ]);
  expect(parseEnv(fs.readFileSync(kept, 'utf8'))).toMatchObject({
    TOOLSCOPE_DB: db,
    TOOLSCOPE_DROP_COMMANDS: 'true',
    TOOLSCOPE_HTTP_PORT: '5318',
    TOOLSCOPE_READ_TOKEN: 'hush',
  });
  expect(fs.statSync(kept).mode & 0o777).toBe(0o600);
});

test('a shared service stays chosen, and its token is for no other account to read', async () => {
  const { setup, file, variables } = home({ settings: MINE });
  fs.chmodSync(file, 0o644);
  await setup([...REMOTE, '--ingest-token', 'hush']);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  await setup(['--details']);
  expect(variables()).toMatchObject({ [ENDPOINT]: REMOTE[1], OTEL_EXPORTER_OTLP_HEADERS: 'Authorization=Bearer hush' });
});

test('no token or command text goes to another machine in clear, unless that is asked for', async () => {
  const plain = ['--url', 'http://scope.example.com'];
  const { setup, file } = home();
  const refusals = await Promise.all([
    setup([...plain, '--ingest-token', 'hush']),
    home({ settings: '{"env": {"OTEL_LOG_TOOL_DETAILS": "1"}}' }).setup(plain),
    toolscope(['env', ...plain, '--details']),
  ]);
  for (const refusal of refusals)
    expect(refusal).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('--allow-http') });
  expect(fs.existsSync(file)).toBe(false);
  expect((await setup([...plain, '--details', '--allow-http'])).code).toBe(0);
});

test("another endpoint's headers helper goes only when asked, and comes back", async () => {
  const settings = '{"otelHeadersHelper": "/opt/company/token.sh"}';
  const { setup, text } = home({ settings });
  expect(await setup(REMOTE)).toMatchObject({ code: 1, stderr: expect.stringMatching(/otelHeadersHelper.*--replace/) });
  expect(text()).toBe(settings);
  await setup([...REMOTE, '--replace']);
  expect(text()).not.toContain('otelHeadersHelper');
  await setup(['--undo']);
  expect(text()).toBe(settings);
});

test('setup and the doctor say what keeps the settings from working, until it is mended', async () => {
  const { setup, env, file, text } = home();
  const managed = join(env.TOOLSCOPE_MANAGED_DIR, 'managed-settings.json');
  const cwd = scratch();
  const project = join(cwd, '.claude', 'settings.json');
  fs.writeFileSync(managed, JSON.stringify({ env: { [ENDPOINT]: 'https://company.example' } }));
  expect((await setup(REMOTE)).stderr).toContain(`Managed settings override yours: they set ${ENDPOINT}`);

  const sound = text();
  fs.writeFileSync(file, `// mine\n${sound}`);
  fs.mkdirSync(dirname(project), { recursive: true });
  fs.writeFileSync(project, sound);
  const codes = async () => {
    const { findings } = JSON.parse((await toolscope(['doctor', '--format', 'json'], { env, cwd })).stdout);
    return findings.map(({ code }) => code).filter((code) => code.startsWith('settings_'));
  };
  expect(await codes()).toEqual(['settings_discarded', 'settings_in_project', 'settings_overridden']);
  fs.writeFileSync(file, sound);
  for (const each of [managed, project]) fs.rmSync(each);
  expect(await codes()).toEqual([]);
});
