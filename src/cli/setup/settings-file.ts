import { existsSync, mkdirSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { applyEdits, modify, parse } from 'jsonc-parser';
import { readText } from '../../config/read-config-file.ts';
import { parseSettings } from '../../permissions/rules/parse-settings.ts';
import { invalid } from '../../runtime/problem.ts';
import { HEADERS_HELPER } from '../../sources/claude-code/client-settings.ts';

/** Values by variable; null is absent. */
export type Variables = Readonly<Record<string, unknown>>;

/** A file's `env`, and with them the headers helper, which comes and goes with an endpoint as they do. */
export function variablesOf({ env, [HEADERS_HELPER]: helper }: Readonly<Record<string, unknown>>): Variables {
  return { ...(env as object), ...(helper !== undefined && { [HEADERS_HELPER]: helper }) };
}

/** A settings file of Claude Code. One that is absent or empty has no settings. */
export function readSettings(file: string) {
  const text = (existsSync(file) ? readText(file) : '').replace(/^\s*$/, '{}\n');
  const settings = parseSettings(text, file);
  return { text, settings, env: variablesOf(settings) };
}

/** The text with some of its `env` changed. Everything else stays, in its order and indentation. */
export function withVariables(text: string, changes: Variables): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  const set = (before: string, path: string[], value: unknown) =>
    applyEdits(before, modify(before, path, value, { formattingOptions }));
  let changed = parse(text).env === null ? set(text, ['env'], {}) : text;
  for (const [name, value] of Object.entries(changes))
    changed = set(changed, name === HEADERS_HELPER ? [name] : ['env', name], value ?? undefined);

  const env = variablesOf(parse(changed));
  if (Object.entries(changes).some(([name, value]) => (env[name] ?? null) !== value)) {
    throw invalid('the settings file has "env", or one of its variables, twice; remove one');
  }
  return Object.keys(parse(changed).env ?? {}).length === 0 ? set(changed, ['env'], undefined) : changed;
}

export const othersCanRead = (file: string): boolean =>
  process.platform !== 'win32' && ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o077) !== 0;

/** Replaces a file in one step. A link stays a link. A new or private file is its owner's alone; any other keeps its mode. */
export function replaceFile(file: string, content: string | Buffer, { isPrivate = false } = {}): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const target = existsSync(file) ? realpathSync(file) : file;
    const mode = isPrivate ? 0o600 : (statSync(target, { throwIfNoEntry: false })?.mode ?? 0o600);
    writeFileSync(`${target}.${process.pid}`, content, { mode, flush: true });
    renameSync(`${target}.${process.pid}`, target);
  } catch (error) {
    throw invalid(`cannot write ${file} (${(error as NodeJS.ErrnoException).code})`);
  }
}
