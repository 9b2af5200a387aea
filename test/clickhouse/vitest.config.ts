import { defineConfig } from 'vitest/config';

const { TEST_CLICKHOUSE_URL: server, TEST_CLICKHOUSE_CLUSTER: named } = process.env;
/** `one_shard` is engine.js's own. A real server has a cluster only if one is named. */
const cluster = server ? named : 'one_shard';

const project = (name: string, TEST_CLICKHOUSE_CLUSTER: string) => ({
  test: {
    name,
    include: ['test/conformance/**/*.test.ts', 'test/clickhouse/*.test.ts'],
    env: { TEST_CLICKHOUSE_CLUSTER },
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/clickhouse/global-setup.ts',
    maxWorkers: 2,
    projects: [project('single', ''), ...(cluster ? [project('distributed', cluster)] : [])],
  },
});
