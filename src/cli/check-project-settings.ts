import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Finding } from '../insights/status/finding.ts';
import { isTelemetryVariable } from '../sources/claude-code/client-settings.ts';

/** Telemetry variables in the settings of the project that holds `folder`, where Claude Code ignores them. */
export function checkProjectSettings(folder: string): Finding[] {
  if (folder === homedir()) return [];
  const findings = ['settings.json', 'settings.local.json'].flatMap((name): Finding[] => {
    const file = join(folder, '.claude', name);
    if (!existsSync(file)) return [];
    const variables = Object.keys(parse(readFileSync(file, 'utf8'))?.env ?? {}).filter(isTelemetryVariable);
    if (variables.length === 0) return [];
    const message = `${file} sets ${variables.join(', ')}, and Claude Code ignores telemetry settings in a project's file.`;
    const fix = 'Move them to ~/.claude/settings.json, which `toolscope setup` writes, or to your shell.';
    return [{ code: 'settings_in_project', level: 'problem', message, fix }];
  });
  const isTop = dirname(folder) === folder || existsSync(join(folder, '.git'));
  return isTop ? findings : [...findings, ...checkProjectSettings(dirname(folder))];
}
