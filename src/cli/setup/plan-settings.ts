import { existsSync, readFileSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import type { Config } from '../../config/options.ts';
import { assertEncrypted, serviceUrl } from '../../config/service-url.ts';
import { discardWarning, whyDiscarded } from '../../permissions/rules/parse-settings.ts';
import { invalid } from '../../runtime/problem.ts';
import { isCredential, isDestinationVariable, isEndpointVariable } from '../../sources/claude-code/client-settings.ts';
import { userSettingsFile } from '../settings-in-force.ts';
import { printable } from '../terminal.ts';
import { isSameEndpoint, managedVariables, overriddenByManaged, sendsText } from './check-settings.ts';
import { changeLines, type Plan, type Receipt, readReceipt, receiptFile } from './plan.ts';
import { othersCanRead, readSettings, replaceFile, type Variables, withVariables } from './settings-file.ts';

/** Merges `wanted` into the user's settings. Refuses to take another endpoint's telemetry or credential unless `replace`. */
export function planSettings(config: Config, wanted: Variables, replace: boolean): Plan | undefined {
  const [file, endpoint] = [userSettingsFile(), serviceUrl(config)];
  const { text, env } = readSettings(file);
  // An `env` of null is about to be replaced.
  const fault = whyDiscarded(text.replace(/"env"\s*:\s*null/, '"env": {}'));
  if (fault) throw invalid(`${discardWarning(file, fault)} Nothing was changed: mend it, and run setup again`);
  const receipt = readReceipt();
  if (receipt && receipt.file !== file) throw invalid(`setup has already changed ${receipt.file}: run --undo first`);

  const isElsewhere = ([name, value]: [string, unknown]) =>
    isEndpointVariable(name) && !isSameEndpoint(value, endpoint);
  const isMoving = Object.entries(env).some(isElsewhere);
  const isNew = isMoving || !Object.keys(env).some(isEndpointVariable);
  const isAnothers = ([name, value]: [string, unknown]) =>
    value &&
    value !== receipt?.after[name] &&
    value !== wanted[name] &&
    (isElsewhere([name, value]) || (isNew && isCredential(name)));
  const managed = managedVariables();
  const places = [
    [file, env],
    ['this shell', process.env],
    ['managed settings', Object.fromEntries(Object.entries(managed).filter(([name]) => isCredential(name)))],
  ] as const;
  const others = places.flatMap(([place, variables]) =>
    Object.entries(variables)
      .filter(isAnothers)
      .map(([name]) => ({ place, name })),
  );
  const first = others.find(({ name }) => isEndpointVariable(name)) ?? others[0];
  if (first && !replace) {
    const { name, place } = first;
    throw invalid(
      isCredential(name)
        ? `${name} in ${place} gives the credential of another endpoint, which would come here. Nothing was changed. Give --replace to ${place === file ? 'remove it' : 'go on'}`
        : `Claude Code already sends telemetry elsewhere (${name} in ${place}). Nothing was changed. Give --replace to send it here instead, or have that Collector forward it`,
    );
  }

  // The last destination's credentials, and its routes for single signals, must not stay.
  const dropped = first || isMoving ? Object.keys(env).filter(isDestinationVariable) : [];
  const target = { ...Object.fromEntries(dropped.map((name) => [name, null])), ...wanted };
  const changes = Object.fromEntries(Object.entries(target).filter(([name, value]) => (env[name] ?? null) !== value));
  const hasToken = Object.entries({ ...env, ...target }).some(([name, value]) => isCredential(name) && value);
  const isExposed = hasToken && othersCanRead(file);
  const overridden = overriddenByManaged({ ...env, ...target }, managed);
  if (overridden) console.error(printable(`Note: ${overridden.message} ${overridden.fix}`));
  if (Object.keys(changes).length === 0 && !isExposed) return undefined;
  const hasText = sendsText({ ...process.env, ...env, ...target, ...managed });
  if (config.url && (hasToken || hasText)) assertEncrypted(config, hasToken ? 'the token' : 'command text');

  const changed = withVariables(text, changes);
  const backup = receipt ? receipt.backup : existsSync(file) ? `${file}.toolscope-backup` : null;
  const remaining = others.filter(({ place, name }) => place !== file && (place !== 'this shell' || !(name in wanted)));
  return {
    lines: [
      `In ${file}${backup ? `, with a backup in ${backup}` : ''}:`,
      ...changeLines(env, changes),
      ...(isExposed ? ['  It holds a token, so only you will be able to read it.'] : []),
      ...remaining.map(({ name, place }) => `  ${name} in ${place} still counts: setup cannot remove it.`),
    ],
    apply() {
      if (backup && !receipt) replaceFile(backup, readFileSync(file), { isPrivate: true });
      const before = {
        ...Object.fromEntries(Object.keys(changes).map((name) => [name, env[name] ?? null])),
        ...receipt?.before,
      };
      const kept: Receipt = { file, backup, url: config.url, before, after: { ...receipt?.after, ...changes } };
      replaceFile(receiptFile(), JSON.stringify(kept, null, 2));
      replaceFile(file, changed, { isPrivate: hasToken });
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
