import { existsSync, readFileSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import { invalid } from '../../runtime/problem.ts';
import { isDestinationVariable, isEndpointVariable } from '../../sources/claude-code/client-settings.ts';
import { changeLines, type Plan, type Receipt, readReceipt, receiptFile } from './plan.ts';
import { readSettings, replaceFile, userSettingsFile, type Variables, withVariables } from './settings-file.ts';

const plain = (url: unknown) =>
  String(url)
    .replace('//localhost', '//127.0.0.1')
    .replace(/(\/v1\/\w+)?\/*$/, '');

/** Merges `wanted` into the user's settings. Refuses to take telemetry from another endpoint unless `replace`. */
export function planSettings(wanted: Variables, endpoint: string, replace: boolean): Plan | undefined {
  const file = userSettingsFile();
  const { text, env } = readSettings(file);
  const receipt = readReceipt();
  if (receipt && receipt.file !== file) throw invalid(`setup has already changed ${receipt.file}: run --undo first`);

  const isAnother = ([name, value]: [string, unknown]) =>
    isEndpointVariable(name) && value && plain(value) !== plain(endpoint) && value !== receipt?.after[name];
  const another = Object.entries({ ...process.env, ...env }).find(isAnother)?.[0];
  if (another && !replace) {
    throw invalid(
      `Claude Code already sends telemetry elsewhere (${another} in ${another in env ? file : 'this shell'}). Nothing was changed. Give --replace to send it here instead, or have that Collector forward it`,
    );
  }

  // The last destination's credentials, and its routes for single signals, must not stay.
  const isMoving = Object.entries(env).some(
    (each) => isEndpointVariable(each[0]) && plain(each[1]) !== plain(endpoint),
  );
  const dropped = another || isMoving ? Object.keys(env).filter(isDestinationVariable) : [];
  const target = { ...Object.fromEntries(dropped.map((name) => [name, null])), ...wanted };
  const changes = Object.fromEntries(Object.entries(target).filter(([name, value]) => (env[name] ?? null) !== value));
  if (Object.keys(changes).length === 0) return undefined;
  const changed = withVariables(text, changes);
  const backup = receipt ? receipt.backup : existsSync(file) ? `${file}.toolscope-backup` : null;
  const inShell = Object.entries(process.env).filter((each) => isAnother(each) && !(each[0] in wanted));
  return {
    lines: [
      `In ${file}${backup ? `, with a backup in ${backup}` : ''}:`,
      ...changeLines(env, changes),
      ...inShell.map(([name]) => `  Unset ${name} in your shell yourself: it wins over these.`),
    ],
    apply() {
      if (backup && !receipt) replaceFile(backup, readFileSync(file));
      const before = {
        ...Object.fromEntries(Object.keys(changes).map((name) => [name, env[name] ?? null])),
        ...receipt?.before,
      };
      const kept: Receipt = { file, backup, before, after: { ...receipt?.after, ...changes } };
      replaceFile(receiptFile(), JSON.stringify(kept, null, 2));
      replaceFile(file, changed);
    },
  };
}

/** Puts back each variable that is still as setup left it. */
export function planSettingsUndo(): Plan | undefined {
  const receipt = readReceipt();
  if (!receipt) return undefined;
  const { file, backup, before, after } = receipt;
  const { text, env } = readSettings(file);
  const differing = Object.keys(after).filter((name) => (env[name] ?? null) !== before[name]);
  const isOurs = (name: string) => (env[name] ?? null) === after[name];
  // Another endpoint's credentials come back only with that endpoint.
  const wasRedirected = differing.some((name) => isEndpointVariable(name) && !isOurs(name) && env[name]);
  const undone = differing.filter(
    (name) => isOurs(name) && !(wasRedirected && isDestinationVariable(name) && before[name]),
  );
  const changes = Object.fromEntries(undone.map((name) => [name, before[name]]));
  const changed = withVariables(text, changes);
  return {
    lines: [
      `In ${file}:`,
      ...changeLines(env, changes),
      ...differing.filter((name) => !undone.includes(name)).map((name) => `  ${name} stays, because of later edits.`),
    ],
    apply() {
      const whole = (settings: { env?: unknown }) => ({ ...settings, env: settings.env ?? {} });
      const isAsBefore = (settings: object) => isDeepStrictEqual(whole(parse(changed)), whole(settings));
      if (backup && existsSync(backup) && isAsBefore(readSettings(backup).settings)) {
        replaceFile(file, readFileSync(backup));
        rmSync(backup);
      } else if (!backup && isAsBefore({})) rmSync(file, { force: true });
      else if (undone.length > 0) replaceFile(file, changed);
      rmSync(receiptFile());
    },
  };
}
