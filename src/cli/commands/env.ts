import { Option } from 'commander';
import { assertEncrypted, serviceUrl } from '../../config/service-url.ts';
import { clientSettings, managedSettings } from '../../sources/claude-code/client-settings.ts';
import { SETTINGS_FORMATS, type SettingsFormat, settingsText } from '../../sources/claude-code/settings-text.ts';
import { command } from '../command.ts';
import { sendsText } from '../setup/check-settings.ts';
import { chosenVariables } from '../setup/login-service.ts';

export const env = command<{
  format?: SettingsFormat;
  scope: 'user' | 'managed';
  details?: boolean;
  url?: string;
  config?: string;
}>({
  name: 'env',
  summary: 'Print the settings that point Claude Code here',
  options: ['url', 'host', 'http_port', 'ingest_token', 'allow_http'],
  flags: [
    new Option('--format <format>', 'shell by default, or json for managed settings').choices(SETTINGS_FORMATS),
    new Option('--scope <scope>', 'Whose settings').choices(['user', 'managed']).default('user'),
    new Option('--details', 'Also send command text, which advice needs to name rules'),
  ],
  inherits: ({ url, config }) =>
    url || config || process.env.TOOLSCOPE_URL || process.env.TOOLSCOPE_CONFIG ? undefined : chosenVariables(),
  async run(config, { scope, format = scope === 'managed' ? 'json' : 'shell', details }) {
    const choices = { endpoint: serviceUrl(config), details, token: config.ingest_token?.[0] };
    const settings = scope === 'managed' ? managedSettings(choices) : clientSettings(choices);
    if (choices.token || sendsText({ ...(scope === 'user' && process.env), ...settings }))
      assertEncrypted(config, choices.token ? 'the token' : 'command text');
    console.log(settingsText(settings, format));
  },
});
