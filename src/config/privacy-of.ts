import type { Privacy } from '../sources/privacy/privacy.ts';
import type { Config } from './options.ts';

export function privacyOf(config: Config, pseudonymKey: string | null): Privacy {
  return {
    keepContent: config.keep_content,
    keepAttributes: config.keep_attributes,
    commands: config.keep_commands_in ?? !config.drop_commands,
    pseudonymKey,
  };
}
