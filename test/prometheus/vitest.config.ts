import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/prometheus/*.test.ts'], testTimeout: 180_000 } });
