import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder } from '../../config/store-address.ts';
import { printable } from '../terminal.ts';
import type { Variables } from './settings-file.ts';

/** What a command is about to do: shown first, and done only once it is agreed to. */
export interface Plan {
  readonly lines: readonly string[];
  apply(): Promise<void> | void;
}

/** What setup changed, kept so that undoing it leaves later edits alone. */
export interface Receipt {
  readonly file: string;
  /** Null if there was no settings file. */
  readonly backup: string | null;
  /** The shared service that it pointed Claude Code at, if it started none. */
  readonly url?: string | undefined;
  readonly before: Variables;
  readonly after: Variables;
}

export const receiptFile = (): string => join(dataFolder(), 'setup.json');

export const readReceipt = (): Receipt | undefined =>
  existsSync(receiptFile()) ? JSON.parse(readFileSync(receiptFile(), 'utf8')) : undefined;

/** As a diff, in which a value that stays has no sign. A value that is or may hold a secret is not shown. */
export function changeLines(env: Variables, changes: Variables): string[] {
  const line = (sign: string, name: string, value: unknown) =>
    value == null
      ? []
      : [
          printable(
            `  ${sign} ${name}=${/(HEADERS|TOKEN|_KEY|CLICKHOUSE_URL|Helper)$/.test(name) ? '(hidden)' : value}`,
          ),
        ];
  return Object.entries(changes).flatMap(([name, value]) =>
    value === env[name] ? line(' ', name, value) : [...line('-', name, env[name]), ...line('+', name, value)],
  );
}
