import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { invalid } from '../../runtime/problem.ts';
import type { DestinationSettings, Smtp } from '../settings.ts';
import { type Send, Undelivered } from './letter.ts';
import { toMail } from './mail.ts';
import { toSlack } from './slack.ts';
import { toWebhook } from './webhook.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export function readFile(key: string, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)).trim();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw invalid(
      `${key} names a file that ${code === 'ENOENT' ? 'does not exist' : `cannot be read as UTF-8 text (${code})`}`,
    );
  }
}

/** A message repeats no value, since a secret may have been put under the wrong key. */
function readSecret(kind: string, settings: object, name: string, environment: Environment): string {
  const given = Object.entries(settings).filter(([key]) => [name, `${name}_env`, `${name}_file`].includes(key));
  const [key, value] = given[0] ?? [];
  if (given.length !== 1) throw invalid(`${kind} needs exactly one of ${name}, ${name}_env and ${name}_file`);
  const isVariable = key === `${name}_env`;
  const secret = key === name ? value : isVariable ? environment[value] : readFile(`${kind}.${key}`, value);
  if (secret) return secret;
  throw invalid(`${kind}.${key} names ${isVariable ? 'a variable that is not set' : 'an empty file'}`);
}

function readUrl(kind: string, settings: object, environment: Environment): string {
  const url = URL.parse(readSecret(kind, settings, 'url', environment));
  if (!url || !/^https?:$/.test(url.protocol)) throw invalid(`${kind}.url must start with https:// or http://`);
  if (url.username || url.password) throw invalid(`${kind}.url must not hold a user name or password`);
  return url.href;
}

function readMail(smtp: Smtp, environment: Environment): Send {
  const { host, user, ca_file, from, to, security = smtp.port === 465 ? 'tls' : 'starttls' } = smtp;
  if (/[\s/]|^[^:]*:\d+$/.test(host)) throw invalid('smtp.host must be a bare name; the port has a key of its own');
  for (const [key, addresses] of Object.entries({ from: [from], to })) {
    const wrong = addresses.find((address) => !/^[^\p{Cc}]*[^\s@]@[^\s@][^\p{Cc}]*$/u.test(address));
    if (wrong !== undefined) throw invalid(`smtp.${key} "${wrong}" is not a mail address`);
  }
  const hasPassword = Object.keys(smtp).some((key) => key.startsWith('password'));
  if (hasPassword && !user) throw invalid('smtp has a password, but no user');
  if (user && security === 'none') throw invalid('smtp.security is none, which would send the password in the clear');
  const ca = ca_file && readFile('smtp.ca_file', ca_file);
  try {
    if (ca !== undefined) new X509Certificate(ca);
  } catch {
    throw invalid('smtp.ca_file holds no PEM certificate');
  }
  const port = smtp.port ?? { starttls: 587, tls: 465, none: 25 }[security];
  const auth = user ? { user, pass: readSecret('smtp', smtp, 'password', environment) } : undefined;
  return toMail({ host, port, security, ca, auth, from, to });
}

/** A file appears whole or not at all, and a second attempt replaces it. */
const toFolder =
  (folder: string): Send =>
  async ({ files }, { id }) => {
    const partial = join(folder, `.${id}.partial`);
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      for (const { name, content } of files) {
        await writeFile(partial, content, { mode: 0o600, flush: true });
        await rename(partial, join(folder, name));
      }
      return undefined;
    } catch (error) {
      await rm(partial, { force: true }).catch(() => {});
      throw new Undelivered(`the folder cannot be written (${(error as NodeJS.ErrnoException).code})`);
    }
  };

export function readDestination(settings: DestinationSettings, environment: Environment): Send {
  const { folder, smtp, slack, webhook } = settings;
  if (Object.keys(settings).length === 1) {
    if (folder) return toFolder(folder);
    if (smtp) return readMail(smtp, environment);
    if (slack) return toSlack(readUrl('slack', slack, environment));
    if (webhook)
      return toWebhook(readUrl('webhook', webhook, environment), readSecret('webhook', webhook, 'secret', environment));
  }
  throw invalid('needs exactly one of folder, smtp, slack and webhook');
}
