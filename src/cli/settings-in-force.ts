import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from '../config/read-config-file.ts';
import { discardWarning, parseSettings, whyDiscarded } from '../permissions/rules/parse-settings.ts';
import { Problem } from '../runtime/problem.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** One of Claude Code's settings files. */
export interface SettingsFile {
  /** `managed`, `user`, `project` or `local`; `managed/NAME` for a drop-in. Any other file goes by its path. */
  readonly layer: string;
  readonly path: string;
  readonly exists: boolean;
  /** Empty where the file is absent or cannot be read. */
  readonly settings: Readonly<Record<string, unknown>>;
  /** A sentence that says why the client discards the file, or why it cannot be read here. */
  readonly fault: string | undefined;
}

export const userSettingsFile = (): string =>
  resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');

/** The files that a client started in `folder` reads, whether or not they exist: managed, user, project and local. */
export function settingsInForce(folder = process.cwd()): SettingsFile[] {
  const managed = process.env.TOOLSCOPE_MANAGED_DIR || (MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code');
  const dropIns = join(managed, 'managed-settings.d');
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  const project = join(projectOf(resolve(folder)) ?? resolve(folder), '.claude');
  const paths = [
    ['managed', resolve(managed, 'managed-settings.json')],
    ...names.sort().map((name) => [`managed/${name}`, resolve(dropIns, name)] as const),
    ['user', userSettingsFile()],
    ['project', join(project, 'settings.json')],
    ['local', join(project, 'settings.local.json')],
  ] as const;
  return paths
    .filter(([layer, path]) => layer !== 'project' || path !== userSettingsFile())
    .map(([layer, path]) => {
      const none = { layer, path, exists: existsSync(path), settings: {}, fault: undefined };
      try {
        return none.exists ? readSettingsFile(path, layer) : none;
      } catch (error) {
        if (error instanceof Problem) return { ...none, fault: `${error.message}.` };
        throw error;
      }
    });
}

/** The nearest folder that has settings or is a repository. A home counts only for itself. */
function projectOf(folder: string): string | undefined {
  if (folder === homedir() || folder === dirname(folder)) return undefined;
  return ['.claude', '.git'].some((name) => existsSync(join(folder, name))) ? folder : projectOf(dirname(folder));
}

/** Throws where the file is absent, or is no JSON object. */
export function readSettingsFile(path: string, layer = layerOf(path)): SettingsFile {
  // The client obeys a file with a byte that is not UTF-8, as an accent in Latin-1 is.
  const text = readText(path, { fatal: false });
  const settings = parseSettings(text, path);
  const fault = whyDiscarded(text);
  return { layer, path, exists: true, settings, fault: fault && discardWarning(path, fault) };
}

function layerOf(path: string): string {
  if (resolve(path) === userSettingsFile()) return 'user';
  return `${basename(dirname(path))}/${basename(path)}`.match(/\/managed|^managed-settings\.d/)
    ? `managed/${path}`
    : path;
}

/**
 * The `layers` of a request. Only what bears on permissions leaves the machine, since `env` may hold secrets. A file with
 * a fault is not in force: leave it out, or its rules are taken as if it were.
 */
export const layersOf = (files: readonly SettingsFile[]) =>
  Object.fromEntries(
    files
      .filter(({ exists }) => exists)
      .map(({ layer, settings: { permissions, allowManagedPermissionRulesOnly }, fault }) => [
        layer,
        { permissions, allowManagedPermissionRulesOnly, discarded: fault },
      ]),
  );
