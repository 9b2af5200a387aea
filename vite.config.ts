import { readdirSync } from 'node:fs';
import { defineConfig } from 'vite';

const threads = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('-thread.ts'));
const entries = ['cli.ts', 'config/editor-schema.ts', ...threads];

// The service is bundled because every command and thread would otherwise spend most of its start on a thousand files.
export default defineConfig({
  logLevel: 'warn',
  ssr: {
    noExternal: [
      'commander',
      'csv-stringify',
      'ignore',
      'jsonc-parser',
      'kysely',
      'lru-cache',
      'luxon',
      'typebox',
      'unbash',
      'yaml',
    ],
  },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/src',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: Object.fromEntries(entries.map((file) => [file.slice(0, -'.ts'.length), `src/${file}`])),
      output: { chunkFileNames: 'shared/[name].js' },
    },
  },
});
