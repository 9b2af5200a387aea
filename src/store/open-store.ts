import type { JoinSettings } from '../calls/call.ts';
import { type ClickHouseAddress, readAddress } from './clickhouse/address.ts';
import type { StoreReader, StoreWriter } from './contract.ts';

export type { ClickHouseAddress };

/** Which store, as plain data that can be handed to a thread. */
export type StoreAddress = { readonly kind: 'sqlite'; readonly file: string } | ClickHouseAddress;

/** Where a store is, in words that hold no secret. */
export function describeStore(address: StoreAddress): string {
  if (address.kind === 'sqlite') return address.file;
  const { database, origin } = readAddress(address);
  return `the ClickHouse database ${database} at ${origin}`;
}

/**
 * Creates or migrates the store. A new one takes `settings`; an existing one keeps its own. Rejects with a Problem,
 * and changes nothing, if it is not ours or is from a newer version.
 */
export async function openWriter(address: StoreAddress, settings: JoinSettings): Promise<StoreWriter> {
  if (address.kind === 'clickhouse')
    return (await import('./clickhouse/writing/writer.ts')).openClickHouseWriter(address, settings);
  const { openSqliteWriter } = await import('./sqlite/writing/writer.ts');
  return openSqliteWriter(address.file, settings);
}

/** Opens a store that exists. Reads run in the calling thread. */
export async function openReader(address: StoreAddress): Promise<StoreReader> {
  if (address.kind === 'clickhouse')
    return (await import('./clickhouse/reading/reader.ts')).openClickHouseReader(address);
  const { SqliteReader } = await import('./sqlite/reading/reader.ts');
  return new SqliteReader(address.file);
}
