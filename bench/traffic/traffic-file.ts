import { open } from 'node:fs/promises';
import { compressSync, uncompressSync } from 'lz4-napi';
import { collectorBatches } from '../../src/demo/collector-batches.ts';
import { generateExports } from '../../src/demo/generate-exports.ts';
import { generateSessions, type TrafficOptions } from '../../src/demo/model/generate-sessions.ts';
import { encodeQuickly } from './encode-quickly.ts';
import type { Request } from './requests.ts';

/** The whole traffic in a Collector's batches, made beforehand so that making it takes no core from timed work. Each is kept in LZ4. */
export interface TrafficFile {
  readonly path: string;
  readonly requests: readonly (Omit<Request, 'body'> & { readonly bytes: number; readonly stored: number })[];
  /** Without retries. */
  readonly distinctRecords: number;
}

export async function writeTrafficFile(path: string, traffic: TrafficOptions): Promise<TrafficFile> {
  const file = await open(path, 'w');
  const requests = [];
  let distinctRecords = 0;
  let writing = Promise.resolve();
  for (const batch of collectorBatches(generateExports(generateSessions(traffic)))) {
    const body = encodeQuickly(batch);
    const packed = compressSync(body);
    await writing;
    writing = file.appendFile(packed);
    requests.push({ signal: batch.signal, records: batch.records, bytes: body.length, stored: packed.length });
    for (const each of batch.exports) if (!each.isRetry) distinctRecords += each.records.length;
  }
  await writing;
  // Otherwise the servers' own syncs would queue behind these pages.
  await file.sync();
  await file.close();
  return { path, requests, distinctRecords };
}

/** The first `share` of the file's requests, read as they are wanted. */
export async function* readTrafficFile({ path, requests }: TrafficFile, share = 1): AsyncGenerator<Request> {
  const file = await open(path);
  try {
    for (const { signal, records, stored } of requests.slice(0, Math.ceil(requests.length * share))) {
      const { bytesRead, buffer } = await file.read(Buffer.allocUnsafe(stored), 0, stored);
      if (bytesRead < stored) throw new Error(`${path} is cut short: remove its folder`);
      yield { signal, records, body: uncompressSync(buffer) };
    }
  } finally {
    await file.close();
  }
}
