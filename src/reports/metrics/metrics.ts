import { Gauge, Histogram, Registry } from 'prom-client';
import type { Ingest } from '../../ingest/ingest.ts';
import type { StoreReader, StoreWriter } from '../../store/contract.ts';
import { FAULTS, type Fault } from '../../store/faults.ts';
import { saved } from '../documents.ts';
import type { ReportHost } from '../host.ts';
import { classMarks, MARKS_ID, metricFigures } from './metric-figures.ts';
import { storedMetrics } from './stored-metrics.ts';
import { marksByTeam, TEAM_MARKS_ID } from './team-marks.ts';
import { teamMetrics } from './team-metrics.ts';

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/** Brings the counters up to date, if they are scraped. Around a removal, this keeps its fall from hiding later rises. */
export async function markCounters(reader: StoreReader, store: StoreWriter, now: number): Promise<void> {
  if ((await reader.documents('counter_marks', { limit: 1 })).length === 0) return;
  await store.putDocuments([
    saved('counter_marks', MARKS_ID, (await classMarks(reader, now)).marks),
    saved('counter_marks', TEAM_MARKS_ID, (await marksByTeam(reader)).marks),
  ]);
}

/** Starts to watch ingest, and returns what makes the text of `/metrics`. Scrapes that overlap share one reading. */
export function metricsOf(
  ingest: Ingest,
  faultNow: () => Fault | undefined,
  destinations: readonly string[],
  host: ReportHost,
): () => Promise<string> {
  const own = new Registry();
  const gauge = (name: string, help: string) => new Gauge({ name, help, registers: [own] });
  const queue = gauge('toolscope_queue_bytes', 'Exports that are held and not yet stored');
  const readable = gauge('toolscope_store_readable', 'Whether the store answered; without it, its metrics are absent');
  const faults = new Gauge({
    name: 'toolscope_store_fault',
    help: 'Whether exports are told to retry, for this cause',
    labelNames: ['cause'],
    registers: [own],
  });
  const memory = gauge('process_resident_memory_bytes', 'Resident memory');
  gauge('process_start_time_seconds', 'When the process started').set(Math.round(performance.timeOrigin / 1000));
  const commits = new Histogram({
    name: 'toolscope_commit_duration_seconds',
    help: 'From handing an export to the store until it is durable',
    buckets: [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
    registers: [own],
  });
  ingest.on('committed', (seconds) => commits.observe(seconds));

  async function fromStore(): Promise<Registry> {
    const figures = await host.ask(metricFigures, {});
    const { marks, hasMoved } = figures;
    if (hasMoved) {
      // A store that is full must still be seen to be so. The marks are saved at a later scrape.
      await host.store.putDocuments([saved('counter_marks', MARKS_ID, marks)]).catch(() => {});
    }
    return Registry.merge([storedMetrics(figures, marks, destinations), await teamMetrics(host)]);
  }
  async function scrape(): Promise<string> {
    const stored = await fromStore().catch((error) => host.warn({ err: error }, 'the store gave no metrics'));
    readable.set(stored ? 1 : 0);
    const fault = faultNow();
    for (const cause of Object.keys(FAULTS)) faults.set({ cause }, Number(cause === fault?.cause));
    queue.set(ingest.queuedBytes);
    memory.set(process.memoryUsage.rss());
    return Registry.merge(stored ? [own, stored] : [own]).metrics();
  }

  let running: Promise<string> | undefined;
  return () => {
    running ??= scrape().finally(() => {
      running = undefined;
    });
    return running;
  };
}
