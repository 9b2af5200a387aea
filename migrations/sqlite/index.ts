import type { Migration } from 'kysely';
import * as firstFormat from './0001-first-format.ts';
import * as secondFormat from './0002-second-format.ts';

/** A database's `user_version` is the number of these that it has had. Released ones never change. */
export const MIGRATIONS: Record<string, Migration> = {
  '0001-first-format': firstFormat,
  '0002-second-format': secondFormat,
};
