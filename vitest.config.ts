import { defineConfig } from 'vitest/config';

// Suites that need more than `npm ci` gives, or run long, have their own npm script and configuration.
export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/browser', 'test/client', 'test/clickhouse', 'test/collector', 'test/long', 'test/prometheus'],
    // Loading the service anew for each file would take a third of the run.
    isolate: false,
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
