import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { accessOf } from '../../config/access-of.ts';
import type { Sources } from '../../config/load-config.ts';
import { type Config, OPTIONS, type OptionName, type OptionSchema, variableOf } from '../../config/options.ts';
import { serviceUrl } from '../../config/service-url.ts';
import { dataFolder, sqliteFile } from '../../config/store-address.ts';
import { packageFile } from '../../runtime/package-files.ts';
import { invalid } from '../../runtime/problem.ts';
import { assertFree, portsOf } from '../../service/listen.ts';
import { withOwnToken } from '../own-token.ts';
import { chosenVariables, type Environment, installedService, isOurs, loginService, runStep } from './login-service.ts';
import { changeLines, type Plan } from './plan.ts';
import { replaceFile } from './settings-file.ts';

const START_MS = 8000;

/** The settings that the login service always gets, since the client's settings depend on them. */
export const SERVICE_OPTIONS: readonly OptionName[] = ['db', 'host', 'http_port', 'grpc_port', 'ingest_token'];

/** A login service starts without this shell's folder and variables, so it is given all but the config file's own. */
function environmentOf(config: Config, { file, named }: Sources): Environment {
  const settings: Config = { ...config, db: sqliteFile(config) };
  const variables = (Object.keys(OPTIONS) as OptionName[])
    .filter((name) => settings[name] !== undefined && (SERVICE_OPTIONS.includes(name) || named.has(name)))
    .map((name) => {
      const isPath = /^(file|folder)$/.test((OPTIONS[name] as OptionSchema).argument ?? '');
      return [variableOf(name), isPath ? resolve(String(settings[name])) : String(settings[name])];
    });
  return { ...(file && { TOOLSCOPE_CONFIG: resolve(file) }), ...Object.fromEntries(variables) };
}

export async function planService(config: Config, sources: Sources): Promise<Plan> {
  accessOf(config);
  const [service, installed, before] = [loginService(), installedService(), chosenVariables() ?? {}];
  if (existsSync(service.file) && !isOurs(service)) {
    throw invalid(`${service.file} was not written by setup: remove it, or give --no-service`);
  }
  const isByHand = service.start.length === 0;
  if (!installed && !isByHand) await assertFree(portsOf(config));
  const environment = environmentOf(config, sources);
  const command = [process.execPath, packageFile('#built/cli.js'), 'serve'];
  const text = service.write(command, environment);
  const removed = Object.fromEntries(Object.keys(before).map((name) => [name, null]));
  return {
    lines: [
      `In ${service.file}, ${isByHand ? 'for the service' : `to start ${command.join(' ')} now and at each login`}:`,
      ...changeLines(before, { ...removed, ...environment }),
      ...(/[\\/]_npx[\\/]/.test(command.join())
        ? ["  That is in npx's cache, which may be emptied. Install toolscope, and run setup again."]
        : []),
    ],
    async apply() {
      mkdirSync(dataFolder(), { recursive: true, mode: 0o700 });
      for (const step of installed?.stop ?? []) runStep(step);
      replaceFile(service.file, text, { isPrivate: true });
      if (installed && installed.file !== service.file) rmSync(installed.file);
      const [, tokenNote] = withOwnToken(config);
      if (isByHand) return console.log(stepsByHand(command, service.file) + tokenNote);
      for (const step of service.start) {
        const fault = runStep(step);
        if (fault) throw invalid(`${fault}. Run setup again, or with --undo`);
      }
      const url = serviceUrl(config);
      const isUp = await answers(`${url}/healthz`);
      console.log(
        (isUp ? `toolscope is running at ${url}.` : `Nothing answers at ${url} yet. See ${service.logs}`) + tokenNote,
      );
    },
  };
}

export function planServiceUndo(): Plan | undefined {
  const service = installedService();
  if (!service) return undefined;
  return {
    lines: [
      `${service.stop.length > 0 ? 'Stop the login service, and remove' : 'Remove'} ${service.file}. The database stays.`,
    ],
    apply() {
      for (const fault of service.stop.map(runStep)) if (fault) console.error(fault);
      rmSync(service.file);
    },
  };
}

async function answers(url: string): Promise<boolean> {
  for (const signal = AbortSignal.timeout(START_MS); !signal.aborted; await sleep(100)) {
    if ((await fetch(url, { signal }).catch(() => undefined))?.ok) return true;
  }
  return false;
}

function stepsByHand([node = '', ...rest]: readonly string[], file: string): string {
  const words = [node, '--env-file', file, ...rest];
  const where =
    process.platform === 'win32'
      ? 'Task Scheduler, with the trigger "At log on"'
      : 'your startup programs, or to `crontab -e` after @reboot';
  return `This system has neither systemd for users nor launchd, so toolscope is not running yet.
1. Start it: ${words.map((word) => (/^[\w./:\\-]+$/.test(word) ? word : `"${word}"`)).join(' ')}
2. To start it at login, add that command to ${where}.`;
}
