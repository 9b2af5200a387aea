import { generateSessions } from '../../src/demo/model/generate-sessions.ts';
import type { Session } from '../../src/demo/model/session.ts';
import type { Advice } from '../../src/insights/advice/advice.ts';
import { loadedDatabase } from '../loaded-database.ts';
import { allData, rangeParameters, thirtyDays } from '../question.ts';
import { atMost, median, milliseconds, number, percentile, type Row, type Section } from '../section.ts';
import type { Server } from '../servers/start-server.ts';
import { requestsOf } from '../traffic/requests.ts';
import { send } from '../traffic/send.ts';
import { overHttp } from '../traffic/transports.ts';
import type { Traffic } from '../workbench.ts';
import { askUntil, copyOfLoaded, patient } from './contention.ts';

const runs = 3;
const clients = 20;
/** 200,000 prompts at the default size. */
const promptsPerCall = 0.1;

/** Advice on the loaded database: how long it takes, how that grows, and what it costs ingest. */
export const advice: Section = {
  name: 'advice',
  prepare: (bench) => bench.trafficFile(),
  async *run(bench) {
    const { traffic } = bench;
    yield* await bench.withToolscope(
      (await loadedDatabase(bench)).path,
      async (server) => [await growth(server, traffic), ...(await againstHeadline(server, traffic))],
      patient,
    );
    yield await bench.withToolscope(await copyOfLoaded(bench), (server) => ingestMeanwhile(server, traffic), patient);
  },
};

async function adviceOver(server: Server, parameters: URLSearchParams) {
  const { ms, body } = await server.get(`/api/v1/advice?${parameters}`);
  return { ms, advice: JSON.parse(body.toString()) as Advice };
}

/** The times of the Bash prompts that have command text, in order. */
function promptTimes(sessions: Iterable<Session>): number[] {
  const times = [];
  for (const { person, turns } of sessions) {
    if (!person.team.sendsCommandText) continue;
    for (const call of turns.flatMap((turn) => turn.calls)) {
      if (call.command && call.permission.decidedBy === 'person') times.push(call.start);
    }
  }
  return times.sort((a, b) => a - b);
}

async function growth(server: Server, traffic: Traffic): Promise<Row> {
  const times = promptTimes(generateSessions(traffic));
  const many = Math.min(Math.round(traffic.calls * promptsPerCall), times.length);
  const timed = async (prompts: number) => {
    const range = rangeParameters({ to: Math.ceil(times[prompts - 1] as number) + 1 });
    const ms = [];
    for (let run = 0; run <= runs; run++) ms.push((await adviceOver(server, range)).ms);
    return median(ms.slice(1));
  };
  const few = Math.round(many / 10);
  const [fewMs, manyMs] = [await timed(few), await timed(many)];
  return {
    work: `Advice over ${number(many)} prompts with command text, against ${number(few)}`,
    measured: `${milliseconds(manyMs)} against ${milliseconds(fewMs)}`,
    ...atMost(manyMs / fewMs, 12),
  };
}

/** Each run has another range, so that nothing is answered from memory. */
async function againstHeadline(server: Server, traffic: Traffic): Promise<Row[]> {
  const { settings } = (await adviceOver(server, rangeParameters(thirtyDays(traffic, 0)))).advice;
  const timed = async (path: string, count: number, body?: unknown) => {
    const ms = [];
    for (let run = 0; run <= count; run++) {
      const url = `http://127.0.0.1:${server.httpPort}/api/v1${path}${rangeParameters(thirtyDays(traffic, run))}`;
      const began = performance.now();
      const response = await fetch(url, body ? { method: 'POST', body: JSON.stringify(body) } : {});
      const text = await response.text();
      if (!response.ok) throw new Error(`${url}: ${text}`);
      ms.push(performance.now() - began);
    }
    return median(ms.slice(1));
  };
  const headline = await timed('/bash/classes?', 9);
  const times = {
    Advice: await timed('/advice?', runs),
    'A replay of that advice, merged,': await timed('/advice/simulate?merge=true&', runs, settings),
    'An audit of it': await timed('/advice/audit?', runs, settings),
    Programs: await timed('/bash/programs?', runs),
    Risks: await timed('/risks?', runs),
    Failures: await timed('/failures?', runs),
  };
  return Object.entries(times).map(([work, ms]) => ({
    work: `${work} over 30 days, against \`/bash/classes\``,
    measured: `${milliseconds(ms)} against ${milliseconds(headline)}`,
    ...atMost(ms / headline, 30),
  }));
}

async function ingestMeanwhile(server: Server, traffic: Traffic): Promise<Row> {
  const calls = Math.max(500, Math.round(traffic.calls * 0.004));
  const requests = requestsOf(generateSessions({ ...traffic, seed: 4, days: 2, calls }), { batchSize: 1 });
  const p99 = async (part: typeof requests) => {
    const acknowledgements = await send(part, clients, () => overHttp(server.httpPort));
    return percentile(
      acknowledgements.map((each) => each.latencyMs),
      0.99,
    );
  };
  const third = Math.floor(requests.length / 3);
  await p99(requests.slice(0, third)); // warms the server up
  const alone = await p99(requests.slice(third, 2 * third));
  const sending = p99(requests.slice(2 * third));
  const path = (variant: number) => `/api/v1/advice?${rangeParameters(allData(traffic, variant))}`;
  const [during, times] = await Promise.all([sending, askUntil(sending, server, path)]);
  return {
    work: `Acknowledgement p99 during advice over all data, ${clients} clients`,
    measured: `${milliseconds(during)}, and ${milliseconds(alone)} without; the advice took ${milliseconds(median(times))}`,
  };
}
