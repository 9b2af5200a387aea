import { join } from 'node:path';
import { loadConfig } from '../config/load-config.ts';
import type { Config } from '../config/options.ts';
import { collectorBatches } from '../demo/collector-batches.ts';
import { demoExports } from '../demo/demo-exports.ts';
import { encodeBatch } from '../demo/encode-batch.ts';
import { prepareExport } from '../ingest/prepare-export.ts';
import { GENERATED_COUNTER } from '../insights/status/status.ts';
import { saved } from '../reports/documents.ts';
import { DEFAULT_PRIVACY } from '../sources/privacy/privacy.ts';
import { Scrubber } from '../sources/privacy/scrubber.ts';
import { assertFree, portsOf } from './listen.ts';
import { withWriter } from './open-configured.ts';
import { type Service, startService } from './start-service.ts';

const destinations = ['archive'];

/** Nothing else of the user's settings applies: generated traffic must reach no real store or destination. */
export function demoConfig(folder: string, ports: Pick<Config, 'http_port' | 'grpc_port'>): Config {
  const settings = {
    db: join(folder, 'demo.db'),
    destinations: { archive: { folder: join(folder, 'reports') } },
    schedules: {
      weekly: { cron: '0 8 * * mon', period: 'week', destinations },
      payments: { cron: '0 8 * * *', period: '30d', title: 'Payments', filters: { team: ['payments'] }, destinations },
    },
    alerts: {
      bypass: { preset: 'bypass_permissions', window: '30d', destinations },
      versions: { preset: 'bad_version', window: '30d', destinations },
      risks: { preset: 'risk_unasked', window: '7d', destinations },
      mixups: { preset: 'mixup_rate', window: '7d', destinations },
      unparsed: { preset: 'unparsed_share_jump', window: '7d', destinations },
    },
  };
  return loadConfig({ ...settings, http_port: ports.http_port, grpc_port: ports.grpc_port }, {});
}

/** Fills the configured store with generated traffic, and serves it. */
export async function startDemo(config: Config, calls: number, now: () => number = Date.now): Promise<Service> {
  await assertFree(portsOf(config));
  await withWriter(config, async (store) => {
    const scrubber = new Scrubber(DEFAULT_PRIVACY);
    let written: Promise<unknown> = store.write([], { [GENERATED_COUNTER]: 1 });
    for (const batch of collectorBatches(demoExports(calls, now()))) {
      const { entries, counts } = prepareExport(batch.signal, encodeBatch(batch, 'protobuf'), scrubber, new Map());
      await written;
      written = store.write(entries, counts);
    }
    await written;
    // As if the service had been down, so that each schedule makes its latest run at once.
    const names = Object.keys(config.schedules ?? {});
    await store.putDocuments(names.map((name) => saved('report_schedule', name, { name, done_until: 0 })));
  });
  return startService(config, now);
}
