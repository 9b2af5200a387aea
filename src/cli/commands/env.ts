import { Option } from 'commander';
import { serviceUrl } from '../../config/service-url.ts';
import { clientSettings, managedSettings } from '../../sources/claude-code/client-settings.ts';
import { SETTINGS_FORMATS, type SettingsFormat, settingsText } from '../../sources/claude-code/settings-text.ts';
import { command } from '../command.ts';

export const env = command<{ format?: SettingsFormat; scope: 'user' | 'managed'; details?: boolean }>({
  name: 'env',
  summary: 'Print the settings that point Claude Code here',
  options: ['url', 'host', 'http_port', 'ingest_token'],
  flags: [
    new Option('--format <format>', 'shell by default, or json for managed settings').choices(SETTINGS_FORMATS),
    new Option('--scope <scope>', 'Whose settings').choices(['user', 'managed']).default('user'),
    new Option('--details', 'Also send command text, which advice needs to name rules'),
  ],
  async run(config, { scope, format = scope === 'managed' ? 'json' : 'shell', details }) {
    const choices = { endpoint: serviceUrl(config), details, token: config.ingest_token?.[0] };
    console.log(settingsText(scope === 'managed' ? managedSettings(choices) : clientSettings(choices), format));
  },
});
