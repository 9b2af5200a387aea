import { createRequire } from 'node:module';
import type Driver from 'better-sqlite3';

/**
 * better-sqlite3 13 brings its binaries, and so installs with no script or compiler, but it needs Node-API 10. Node 20
 * takes version 12, which is optional so that its install script cannot fail any other Node.
 */
export const Database: typeof Driver = createRequire(import.meta.url)(
  Number(process.versions.napi) >= 10 ? 'better-sqlite3-prebuilt' : 'better-sqlite3',
);
