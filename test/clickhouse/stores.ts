import { onTestFinished } from 'vitest';
import { DEFAULT_JOIN_SETTINGS } from '../../src/calls/call.ts';
import { loadConfig } from '../../src/config/load-config.ts';
import { storeAddress } from '../../src/config/store-address.ts';
import { prepareExport } from '../../src/ingest/prepare-export.ts';
import { jsonToWire } from '../../src/otlp/json/json-to-wire.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { Scrubber } from '../../src/sources/privacy/scrubber.ts';
import { openReader, openWriter } from '../../src/store/open-store.ts';
import { newClickHouseStore } from '../support/clickhouse.ts';
import { signalOf } from '../support/client.ts';
import { generatedBodies } from '../support/generated.ts';
import { scratch } from '../support/scratch.ts';

const scrubber = new Scrubber(DEFAULT_PRIVACY);
const entriesOfBody = ({ signal, body }) => prepareExport(signal, Buffer.from(body), scrubber, new Map()).entries;

export const generatedEntries = (options = {}) => generatedBodies(options).flatMap(entriesOfBody);
export const entriesOf = (...requests) =>
  requests.flatMap((request) => {
    const signal = signalOf(request);
    return entriesOfBody({ signal, body: jsonToWire(signal, request, new Map()) });
  });

/** A store with several writers, which start at the same time. */
export async function open(settings, count = 1) {
  const address = storeAddress(loadConfig(settings, {}));
  const writers = await Promise.all(Array.from({ length: count }, () => openWriter(address, DEFAULT_JOIN_SETTINGS)));
  const reader = await openReader(address);
  onTestFinished(async () => {
    await Promise.all([reader, ...writers].map((each) => each.close()));
  });
  return { settings, address, writers, writer: writers[0], reader };
}

export const openSqlite = () => open({ db: scratch('toolscope.db') });
export const openClickHouse = (writers = 1) => open(newClickHouseStore(), writers);
export const databaseOf = ({ settings }) => new URL(settings.clickhouse_url).pathname.slice(1);

export async function prune(writer, retention) {
  while (await writer.prune({ commandsBefore: 0, callsBefore: 0, ...retention }));
}
