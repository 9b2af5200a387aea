import { loadedDatabase } from '../loaded-database.ts';
import { disagreements } from '../peers/disagreements.ts';
import { loadPeers, openPeers } from '../peers/open-peers.ts';
import type { Peer } from '../peers/peer.ts';
import { allData, pathOf, type Question, thirtyDays } from '../question.ts';
import { questionKinds } from '../question-kinds.ts';
import { atLeast, median, milliseconds, number, type Row, type Section } from '../section.ts';
import type { Server } from '../servers/start-server.ts';
import type { Workbench } from '../workbench.ts';

interface Rival {
  readonly peer: Peer;
  readonly target?: number;
  /** How many variants are timed. */
  readonly runs: number;
}

interface Contest {
  readonly work: string;
  readonly rivals: readonly Rival[];
  question(variant: number): Question;
}

/** A running service has compiled its code; the engines come compiled. */
const ourWarmUps = 8;

/** The figures of /bash/classes, through HTTP, against the self-join of a spans table in three engines. */
export const queries: Section = {
  name: 'queries',
  prepare: (bench) => Promise.all([bench.trafficFile(), loadPeers(bench)]),
  async *run(bench) {
    const { path, firstHeadlineMs } = await loadedDatabase(bench);
    const peers = await openPeers(await loadPeers(bench));
    try {
      const versions = Object.values(peers).map((peer) => `${peer.name} ${peer.version}`);
      yield { work: 'Peers', measured: versions.join(', ') };
      const asked = performance.now();
      await peers.sqlite.ask({});
      const selfJoinMs = performance.now() - asked;
      yield {
        work: '`/bash/classes` straight after the load, against SQLite',
        measured: `${milliseconds(firstHeadlineMs)} against ${milliseconds(selfJoinMs)}`,
        ...atLeast(selfJoinMs / firstHeadlineMs, 50),
      };
      const server = await bench.startToolscope(path);
      try {
        for (const contest of contests(bench, peers)) yield* hold(contest, server);
      } finally {
        await server.stop();
      }
    } finally {
      for (const peer of Object.values(peers)) peer.close();
    }
  },
};

function contests({ traffic }: Workbench, peers: Awaited<ReturnType<typeof openPeers>>): Contest[] {
  const headlineRivals = [
    { peer: peers.sqlite, target: 300, runs: 1 },
    { peer: peers.duckdb, target: 20, runs: 5 },
    { peer: peers.clickhouse, runs: 3 },
  ];
  const otherRivals = ({ only, alsoBy }: Question) => [
    { peer: peers.duckdb, target: only ? 5 : alsoBy === 'user' ? 2 : 1, runs: 3 },
    { peer: peers.clickhouse, runs: 1 },
  ];
  return questionKinds(traffic).flatMap(([work, narrow], index) =>
    Object.entries({ 'all data': allData, '30 days': thirtyDays }).map(([span, range]) => ({
      work: `${work}, ${span}`,
      rivals: index === 0 ? headlineRivals : otherRivals(narrow(0)),
      question: (variant) => ({ ...range(traffic, variant), ...narrow(variant) }),
    })),
  );
}

/** Variant 0 checks the answers and warms every engine. Each later one is asked once, and the median counts. */
async function* hold({ work, rivals, question }: Contest, server: Server): AsyncGenerator<Row> {
  const answer = JSON.parse((await server.get(pathOf(question(0)))).body.toString());
  for (const { peer } of rivals) {
    const read = await peer.ask(question(0));
    const differences = disagreements(answer, await read());
    if (differences.length === 0) continue;
    yield { work, measured: `not timed: ${peer.name} disagrees: ${differences.slice(0, 3).join('; ')}`, met: false };
    process.exitCode = 1;
    return;
  }
  for (let run = 0; run < ourWarmUps; run++) await server.get(pathOf(question(0)));

  const ourTimes: number[] = [];
  for (let variant = 1; variant <= Math.max(...rivals.map((rival) => rival.runs)); variant++) {
    ourTimes.push((await server.get(pathOf(question(variant)))).ms);
  }
  for (const { peer, target, runs } of rivals) {
    const times: number[] = [];
    for (let variant = 1; variant <= runs; variant++) {
      const asked = performance.now();
      // Only this answer is large enough for writing it to matter.
      const ask = (question(0).alsoBy === 'user' && peer.askForJson) || peer.ask;
      await ask(question(variant));
      times.push(performance.now() - asked);
    }
    // Under a filter, variants differ in size, and only the same ones can be compared.
    const ours = median(question(0).only ? ourTimes.slice(0, runs) : ourTimes);
    const theirs = median(times);
    yield {
      work: `${work}, against ${peer.name}`,
      measured: `${milliseconds(ours)} against ${milliseconds(theirs)}`,
      ...(target ? atLeast(theirs / ours, target) : { ratio: `${number(theirs / ours)}×` }),
    };
  }
}
