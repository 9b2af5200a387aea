import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Acknowledgement, collectorSenders, send } from './traffic/send.ts';
import { readTrafficFile } from './traffic/traffic-file.ts';
import { overHttp } from './traffic/transports.ts';
import type { Workbench } from './workbench.ts';

export interface LoadedDatabase {
  /** Sections must not add to it: they take a copy. */
  readonly path: string;
  /** Of every file that the stopped server left. */
  readonly bytes: number;
  readonly acknowledgements: readonly Acknowledgement[];
  /** Of the first `/bash/classes`, asked when the last export was acknowledged. */
  readonly firstHeadlineMs: number;
}

/** Our database with the first `share` of the traffic in it, sent through HTTP without a pause. */
export function loadedDatabase(bench: Workbench, share = 1): Promise<LoadedDatabase> {
  const name = share === 1 ? 'toolscope' : `toolscope-${share}`;
  return bench.kept(name, async () => {
    const folder = join(bench.folder, name);
    const path = join(folder, 'toolscope.db');
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    const requests = readTrafficFile(await bench.trafficFile(), share);
    const loading = await bench.withToolscope(path, async (server) => ({
      acknowledgements: await send(requests, collectorSenders, () => overHttp(server.httpPort)),
      firstHeadlineMs: (await server.get('/api/v1/bash/classes')).ms,
    }));
    const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
    return { path, bytes, ...loading };
  });
}
