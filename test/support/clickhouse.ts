import { randomBytes } from 'node:crypto';
import { createClient } from '@clickhouse/client';
import { onTestFinished } from 'vitest';

/** `npm run test:clickhouse` sets these. */
const { TEST_CLICKHOUSE_URL: servers, TEST_CLICKHOUSE_CLUSTER: cluster, VITEST_POOL_ID: worker } = process.env;
/** Each worker may have one of its own. */
const server = servers?.split(' ').at(Number(worker) % servers.split(' ').length);

export const onClickHouse = Boolean(server);

/** Runs a statement on the tests' server, and resolves with its reply as text. */
export async function clickHouse(query: string) {
  const client = createClient({ url: server });
  const { stream } = await client.exec({ query });
  return Buffer.concat(await stream.toArray().finally(() => client.close())).toString();
}

/** The settings that name a database which does not exist yet, and is dropped when the test ends. */
export function newClickHouseStore(atEnd = onTestFinished) {
  const database = `toolscope_test_${randomBytes(6).toString('hex')}`;
  atEnd(async () => {
    await clickHouse(`DROP DATABASE IF EXISTS ${database} ${cluster ? `ON CLUSTER "${cluster}"` : ''} SYNC`);
  });
  // Many tests share one engine, which must not count as an outage.
  const clickhouse_url = new URL(`/${database}?request_timeout=60000`, server).href;
  return { store: 'clickhouse', clickhouse_url, ...(cluster && { clickhouse_cluster: cluster }) };
}
