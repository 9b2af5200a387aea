import { cp, open } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generateSessions } from '../../src/demo/model/generate-sessions.ts';
import { loadedDatabase } from '../loaded-database.ts';
import { allData, pathOf, rangeParameters, thirtyDays } from '../question.ts';
import { atMost, median, milliseconds, number, percentile, type Row, recordRate, type Section } from '../section.ts';
import type { Server } from '../servers/start-server.ts';
import { type Request, requestsOf } from '../traffic/requests.ts';
import { collectorSenders, rateOf, send } from '../traffic/send.ts';
import { overHttp } from '../traffic/transports.ts';
import type { Workbench } from '../workbench.ts';

const clients = 20;
export const patient = ['--query-timeout', '600'];

/** Reads during writes, and writes during reads, on a copy of the loaded database. */
export const contention: Section = {
  name: 'contention',
  prepare: (bench) => bench.trafficFile(),
  async *run(bench) {
    const { traffic } = bench;
    const more = (seed: number, share: number) =>
      generateSessions({ ...traffic, seed, days: 2, calls: Math.max(500, Math.round(traffic.calls * share)) });
    const large = requestsOf(more(2, 0.025));
    const small = requestsOf(more(3, 0.002), { batchSize: 1 });

    const advice = (variant: number) => `/api/v1/advice?${rangeParameters(thirtyDays(traffic, variant))}`;

    yield* await bench.withToolscope(
      await copyOfLoaded(bench),
      async (server) => [
        await headlineBesideSlow(server, (variant) => pathOf(allData(traffic, variant)), advice),
        await afterAbandoned(server, advice),
        await queriesDuringIngest(server, large, (variant) => pathOf(allData(traffic, variant))),
        await ingestDuringSlowQuery(
          server,
          small,
          (variant) => `${slowQuery}&${rangeParameters(allData(traffic, variant))}`,
        ),
      ],
      patient,
    );
  },
};

/** No rollup holds these three dimensions together, so this reads every call. */
const slowQuery = '/api/v1/stats?group_by=bash_argv0,permission_mode,error_class';

type Path = (variant: number) => string;

async function headlineBesideSlow(server: Server, headline: Path, slow: Path): Promise<Row> {
  const paced = async () => {
    const times: number[] = [];
    for (let variant = 1; variant <= 100; variant++)
      times.push((await sleep(20).then(() => server.get(headline(variant)))).ms);
    return times;
  };
  await Promise.all([server.get(slow(1)), server.get(slow(2)), paced()]);
  const idle = median(await paced());
  const asking = paced();
  const [times] = await Promise.all([asking, ...[1, 2, 3, 4].map(() => askUntil(asking, server, slow))]);
  return {
    work: '`/bash/classes` beside four requests for advice',
    measured: `${milliseconds(median(times))} (p95 ${milliseconds(percentile(times, 0.95))}), and ${milliseconds(idle)} idle`,
    ...atMost(median(times) / idle, 5),
  };
}

async function afterAbandoned(server: Server, slow: Path): Promise<Row> {
  const alone = (await server.get(slow(1))).ms;
  const abandon = (variant: number) =>
    fetch(`http://127.0.0.1:${server.httpPort}${slow(variant)}`, {
      signal: AbortSignal.timeout(Math.ceil(alone / 4)),
    }).catch(() => {});
  await Promise.all(Array.from({ length: 12 }, (_, variant) => abandon(variant + 2)));
  const next = (await server.get(slow(1))).ms;
  return {
    work: 'Advice after 12 requests for it were abandoned',
    measured: `${milliseconds(next)}, and ${milliseconds(alone)} without`,
    ...atMost(next / alone, 1.5),
  };
}

async function queriesDuringIngest(
  server: Server,
  requests: Request[],
  path: (variant: number) => string,
): Promise<Row> {
  const idle = percentile(await askUntil(sleep(2000), server, path), 0.95);
  const sending = send(requests, collectorSenders, () => overHttp(server.httpPort));
  const [acknowledgements, times] = await Promise.all([sending, askUntil(sending, server, path)]);
  return {
    work: '`/bash/classes` p95 during ingest at full speed',
    measured: `${milliseconds(percentile(times, 0.95))} over ${number(times.length)} queries, at ${recordRate(rateOf(acknowledgements))}; ${milliseconds(idle)} idle`,
    ...atMost(percentile(times, 0.95) / idle, 10),
  };
}

async function ingestDuringSlowQuery(
  server: Server,
  requests: Request[],
  path: (variant: number) => string,
): Promise<Row> {
  const half = Math.floor(requests.length / 2);
  const p99 = async (part: Request[]) => {
    const acknowledgements = await send(part, clients, () => overHttp(server.httpPort));
    const latencies = acknowledgements.map((each) => each.latencyMs);
    return percentile(latencies, 0.99);
  };
  const alone = await p99(requests.slice(0, half));
  const sending = p99(requests.slice(half));
  const [during, times] = await Promise.all([sending, askUntil(sending, server, path)]);
  return {
    work: `Acknowledgement p99 during a slow query, ${clients} clients`,
    measured: `${milliseconds(during)}, and ${milliseconds(alone)} without; the query took ${milliseconds(median(times))}`,
  };
}

/** Asks one query after another for as long as the work lasts, and gives their times. */
export async function askUntil(work: Promise<unknown>, server: Server, path: (variant: number) => string) {
  let isOver = false;
  const end = () => {
    isOver = true;
  };
  work.then(end, end);
  const times: number[] = [];
  while (!isOver) times.push((await server.get(path(times.length + 1))).ms);
  return times;
}

export async function copyOfLoaded(bench: Workbench): Promise<string> {
  const { path } = await loadedDatabase(bench);
  const folder = bench.scratch('copy');
  await cp(dirname(path), folder, { recursive: true });
  const copy = join(folder, basename(path));
  const file = await open(copy, 'r+');
  await file.sync().finally(() => file.close());
  return copy;
}
