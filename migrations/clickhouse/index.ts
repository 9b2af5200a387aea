import * as firstFormat from './0001-first-format.ts';
import * as secondFormat from './0002-second-format.ts';
import type { Schema } from './schema.ts';

/** A database's `format` is the number of these that it has had. Released ones never change. */
export const MIGRATIONS: readonly { up(schema: Schema): Promise<void> }[] = [firstFormat, secondFormat];
