export const SETTINGS_FORMATS = ['shell', 'powershell', 'json'] as const;
export type SettingsFormat = (typeof SETTINGS_FORMATS)[number];

const shellWord = (text: string) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** Variables as lines to paste into a shell, or as the `env` of a settings file. */
export function settingsText(env: Readonly<Record<string, string>>, format: SettingsFormat): string {
  if (format === 'json') return JSON.stringify({ env }, null, 2);
  const line = ([name, value]: [string, string]) =>
    format === 'shell' ? `export ${name}=${shellWord(value)}` : `$env:${name} = '${value.replaceAll("'", "''")}'`;
  return Object.entries(env).map(line).join('\n');
}
