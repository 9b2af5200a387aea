import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { dataFolder } from '../../config/store-address.ts';
import { invalid } from '../../runtime/problem.ts';

/** The service's settings, as its variables. `TOOLSCOPE_CONFIG` names its config file. */
export type Environment = Readonly<Record<string, string>>;

/** One system's way of starting a user's program at login. Each step is a command that must succeed. */
export interface LoginService {
  readonly file: string;
  write(command: readonly string[], environment: Environment): string;
  /** The variables in a text that `write` gave. */
  read(text: string): Environment;
  /** Empty where the user starts it. */
  readonly start: readonly string[][];
  /** These may fail, because it may not be running. */
  readonly stop: readonly string[][];
  readonly logs: string;
}

const MARK = 'Written by toolscope setup, and removed by its undo option.';

export const isOurs = ({ file }: LoginService): boolean =>
  existsSync(file) && readFileSync(file, 'utf8').includes(MARK);

/** What went wrong, if anything. */
export function runStep([program = '', ...args]: readonly string[]): string | undefined {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8', timeout: 60_000 });
  return status === 0 ? undefined : `\`${[program, ...args].join(' ')}\` failed: ${error?.message ?? stderr.trim()}`;
}

/** The one that setup has written, if any. */
export const installedService = (): LoginService | undefined => [launchd(), systemd(), byHand()].find(isOurs);

/** The variables that setup last gave the service. */
export function chosenVariables(): Environment | undefined {
  const service = installedService();
  return service?.read(readFileSync(service.file, 'utf8'));
}

export function loginService(): LoginService {
  if (process.platform === 'darwin') return launchd();
  const hasSystemd = process.platform === 'linux' && !runStep(['systemctl', '--user', 'show-environment']);
  return hasSystemd ? systemd() : byHand();
}

function systemd(): LoginService {
  // systemd.syntax(7): quotes take C escapes. % starts a specifier, and in a command's arguments $ starts a variable.
  const quoted = (text: string) => JSON.stringify(text).replaceAll('%', '%%');
  const unquoted = (text = ''): string => JSON.parse(text).replaceAll('%%', '%');
  const systemctl = (...args: string[]) => ['systemctl', '--user', ...args];
  return {
    file: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', 'toolscope.service'),
    write: (command, environment) => `# ${MARK}
[Unit]
Description=toolscope

[Service]
ExecStart=${command.map((word, index) => quoted(index === 0 ? word : word.split('$').join('$$'))).join(' ')}
${Object.entries(environment)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join('\n')}
Restart=on-failure
RestartSec=10

[Install]
WantedBy=default.target
`,
    read(text) {
      const lines = [...text.matchAll(/^Environment=(".*")$/gm)].map(([, pair]) => unquoted(pair).split(/=(.*)/s));
      const config = /"--config" (".*")$/m.exec(text)?.[1];
      return { ...(config && { TOOLSCOPE_CONFIG: unquoted(config) }), ...Object.fromEntries(lines) };
    },
    start: [
      systemctl('daemon-reload'),
      systemctl('enable', 'toolscope.service'),
      systemctl('restart', 'toolscope.service'),
    ],
    stop: [systemctl('disable', '--now', 'toolscope.service')],
    logs: 'journalctl --user -u toolscope',
  };
}

function launchd(): LoginService {
  const file = join(homedir(), 'Library', 'LaunchAgents', 'local.toolscope.plist');
  const logs = join(dataFolder(), 'toolscope.log');
  const string = (text: string) => `<string>${text.replace(/[&<>]/g, (each) => `&#${each.charCodeAt(0)};`)}</string>`;
  const entry = ([name, value]: [string, string]) => `<key>${name}</key>${string(value)}`;
  return {
    file,
    write: (command, environment) => `<?xml version="1.0" encoding="UTF-8"?>
<!-- ${MARK} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>local.toolscope</string>
  <key>ProgramArguments</key><array>${command.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${Object.entries(environment).map(entry).join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>StandardErrorPath</key>${string(logs)}
</dict>
</plist>
`,
    read: (text) =>
      Object.fromEntries(
        [...text.matchAll(/>(?:(TOOLSCOPE_\w+)|--config)<\/\w+>\s*<string>([^<]*)</g)].map(
          ([, name = 'TOOLSCOPE_CONFIG', value = '']) => [
            name,
            value.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)),
          ],
        ),
      ),
    start: [['launchctl', 'bootstrap', `gui/${process.getuid?.()}`, file]],
    stop: [['launchctl', 'unload', file]],
    logs,
  };
}

/** Where neither runs: a file for Node's `--env-file`, whose quotes have no escapes. */
function byHand(): LoginService {
  const line = ([name, value]: [string, string]) => {
    const quote = ["'", '`'].find((each) => !value.includes(each));
    if (!quote) throw invalid(`${name} cannot hold both ' and \`; put it in a file for --config`);
    return `${name}=${quote}${value}${quote}\n`;
  };
  return {
    file: join(dataFolder(), 'service.env'),
    write: (_, environment) => `# ${MARK}\n${Object.entries(environment).map(line).join('')}`,
    read: (text) => parseEnv(text) as Environment,
    start: [],
    stop: [],
    logs: '',
  };
}
