import type { Finding } from '../../insights/status/finding.ts';
import {
  clientSettings,
  isDestinationVariable,
  isEndpointVariable,
  isTelemetryVariable,
  isTextVariable,
} from '../../sources/claude-code/client-settings.ts';
import { type SettingsFile, settingsInForce } from '../settings-in-force.ts';
import { type Variables, variablesOf } from './settings-file.ts';

const plain = (url: unknown) =>
  String(url)
    .replace('//localhost', '//127.0.0.1')
    .replace(/(\/v1\/\w+)?\/*$/, '');

export const isSameEndpoint = (first: unknown, second: unknown): boolean => plain(first) === plain(second);
const isOn = (value: unknown): boolean => Boolean(value) && !/^(0|false|no|off)$/i.test(String(value));

export const sendsText = (variables: Variables): boolean =>
  Object.entries(variables).some(([name, value]) => isTextVariable(name) && isOn(value));

/** A later file wins. */
export function managedVariables(files = settingsInForce()): Variables {
  const managed = files.filter(({ layer, fault }) => layer.startsWith('managed') && !fault);
  return Object.assign({}, ...managed.map(({ settings }) => variablesOf(settings)));
}

/** Where managed settings keep a user's own variables from working. */
export function overriddenByManaged(own: Variables, managed: Variables): Finding | undefined {
  const endpoint = Object.entries(own).find(([name, value]) => isEndpointVariable(name) && value)?.[1];
  if (!endpoint) return undefined;
  const ours = clientSettings({ endpoint: '', details: true });
  const differs = ([name, value]: [string, unknown]) => {
    if (isEndpointVariable(name)) return !isSameEndpoint(value, endpoint);
    if (name.endsWith('_EXPORTER')) return name in ours && !String(value).includes('otlp');
    if (isDestinationVariable(name)) return isTelemetryVariable(name) && value !== own[name] && value !== 'http/json';
    return name in ours && isOn(own[name]) && !isOn(value);
  };
  const names = Object.entries(managed)
    .filter(differs)
    .map(([name]) => name);
  if (names.length === 0) return undefined;
  const outcome = names.some(isEndpointVariable)
    ? 'telemetry goes to their endpoint'
    : 'some or all telemetry will be missing';
  return {
    code: 'settings_overridden',
    level: 'problem',
    message: `Managed settings override yours: they set ${names.join(', ')}, so ${outcome}.`,
    fix: 'Ask whoever manages them to have their Collector forward it. `toolscope scan` needs no telemetry.',
  };
}

function checkFile({ layer, path, settings, fault }: SettingsFile): Finding[] {
  const variables = Object.keys(variablesOf(settings)).filter(isTelemetryVariable);
  if (variables.length > 0 && (layer === 'project' || layer === 'local')) {
    const message = `${path} sets ${variables.join(', ')}, and Claude Code ignores telemetry settings in a project's file.`;
    const fix = 'Move them to ~/.claude/settings.json, which `toolscope setup` writes, or to your shell.';
    return [{ code: 'settings_in_project', level: 'problem', message, fix }];
  }
  if (!fault || (variables.length === 0 && layer !== 'user')) return [];
  return [{ code: 'settings_discarded', level: 'problem', message: fault, fix: 'Mend it, and restart Claude Code.' }];
}

/** What keeps a client that is started in this folder from sending, as far as its settings files show. */
export function checkSettings(): Finding[] {
  const files = settingsInForce();
  const own = variablesOf(files.find(({ layer }) => layer === 'user')?.settings ?? {});
  const overridden = overriddenByManaged({ ...process.env, ...own }, managedVariables(files));
  return [...files.flatMap(checkFile), ...(overridden ? [overridden] : [])];
}
