import { defineConfig } from 'vite';

export default defineConfig({
  resolve: { alias: { 'csv-stringify/sync': 'csv-stringify/browser/esm/sync' } },
  // Relative addresses let a proxy serve the dashboard under any path.
  base: './',
  logLevel: 'warn',
  build: { outDir: '../../dist/web', emptyOutDir: true, modulePreload: false },
  server: { proxy: { '/api/v1': { target: 'http://127.0.0.1:4318', changeOrigin: true } } },
});
