import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { canTellAccounts } from '../api/access/own-account.ts';
import { isLoopback } from '../config/access-of.ts';
import type { Config } from '../config/options.ts';
import { readText } from '../config/read-config-file.ts';
import { dataFolder } from '../config/store-address.ts';
import { replaceFile } from './setup/settings-file.ts';

export const newToken = (): string => randomBytes(32).toString('hex');
export const ownTokenFile = (): string => join(dataFolder(), 'read-token');

/** Whether only tokens can keep the machine's other accounts out. */
export const needsTokens = (config: Config): boolean =>
  isLoopback(config.host) && !config.allow_unauthenticated && !canTellAccounts();

export const needsOwnToken = (config: Config): boolean =>
  needsTokens(config) && !config.sign_on && !config.read_token?.length && !config.limited_tokens?.length;

/** The settings to serve with, and what to tell the user. Where a read token is needed, this account's own is made. */
export function withOwnToken(config: Config): [config: Config, note: string] {
  if (!needsOwnToken(config)) return [config, ''];
  const file = ownTokenFile();
  if (!existsSync(file)) replaceFile(file, `${newToken()}\n`);
  const note = `\nThis system cannot tell its accounts apart, so reading takes the token in ${file}.`;
  return [{ ...config, read_token: [readText(file).trim()] }, note];
}
