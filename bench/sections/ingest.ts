import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { encodeBatch } from '../../src/demo/encode-batch.ts';
import { atLeast, atMost, median, number, recordRate, type Section } from '../section.ts';
import { type Server, startServer } from '../servers/start-server.ts';
import { firstSessions, type Request, requestsOf } from '../traffic/requests.ts';
import { collectorSenders, rateOf, send } from '../traffic/send.ts';
import { overGrpc, overHttp, type Transport } from '../traffic/transports.ts';
import type { Workbench } from '../workbench.ts';

const plainReceiver = fileURLToPath(new URL('../servers/plain-receiver.js', import.meta.url));
const clients = 200;
const warmUpShare = 0.2;
const rounds = 3;

interface Workload {
  readonly requests: readonly Request[];
  readonly senders: number;
  connect(server: Server): Transport;
}

/** Durable ingest into an empty database, on samples from the start of the traffic. */
export const ingest: Section = {
  name: 'ingest',
  async *run(bench) {
    const sample = (share: number) => firstSessions(bench.traffic, Math.max(1000, bench.traffic.calls * share));
    const connect = (server: Server) => overHttp(server.httpPort);

    const large = { requests: requestsOf(sample(0.05)), senders: collectorSenders, connect };
    yield await againstPlain(
      bench,
      `Durable protobuf ingest, a Collector's batches, ${large.senders} at once`,
      large,
      5,
    );

    const small = { requests: requestsOf(sample(0.0125), { batchSize: 1 }), senders: clients, connect };
    const size = small.requests.reduce((sum, request) => sum + request.records, 0) / small.requests.length;
    yield await againstPlain(bench, `The same from ${clients} clients, ${number(size)} records a batch`, small, 2);
    yield await bytesWritten(bench, small);

    const grpc = { ...large, connect: (server: Server) => overGrpc(server.grpcPort) };
    yield { work: "gRPC ingest, a Collector's batches", measured: recordRate(await ourRate(bench, grpc)) };

    const json = {
      requests: requestsOf(sample(0.005), { encode: (batch) => encodeBatch(batch, 'json') }),
      senders: collectorSenders,
      connect: (server: Server) => overHttp(server.httpPort, 'application/json'),
    };
    yield { work: "JSON ingest, a Collector's batches", measured: recordRate(await ourRate(bench, json)) };
  },
};

/** The two take turns, since the speed of a shared machine drifts by more than the margin. */
async function againstPlain(bench: Workbench, work: string, workload: Workload, target: number) {
  const ours: number[] = [];
  const plain: number[] = [];
  for (let round = 0; round < rounds; round++) {
    ours.push(await ourRate(bench, workload));
    const server = await startServer([plainReceiver, '--db', bench.scratch('plain.db')]);
    plain.push(await rate(server, workload).finally(server.stop));
    bench.clearScratch();
  }
  const span = (rates: number[]) => `${number(Math.min(...rates))} to ${number(Math.max(...rates))}`;
  return {
    work,
    measured: `${recordRate(median(ours))} (${span(ours)}); plain receiver ${number(median(plain))} (${span(plain)})`,
    ...atLeast(median(ours) / median(plain), target),
  };
}

async function bytesWritten(bench: Workbench, workload: Workload) {
  const db = bench.scratch('toolscope.db');
  const written = await bench.withToolscope(db, (server) => rate(server, workload).then(server.writtenBytes));
  const work = 'Bytes written to disk with those small batches, against bytes kept';
  if (written === null) return { work, measured: 'only on Linux' };
  const { size } = statSync(db);
  return {
    work,
    measured: `${number(written / 1e6)} MB against ${number(size / 1e6)} MB`,
    ...atMost(written / size, 8),
  };
}

function ourRate(bench: Workbench, workload: Workload): Promise<number> {
  return bench.withToolscope(bench.scratch('toolscope.db'), (server) => rate(server, workload));
}

/** The first requests warm the server up, and are all acknowledged before the clock starts. */
async function rate(server: Server, { requests, senders, connect }: Workload): Promise<number> {
  const warmUp = Math.floor(requests.length * warmUpShare);
  await send(requests.slice(0, warmUp), senders, () => connect(server));
  return rateOf(await send(requests.slice(warmUp), senders, () => connect(server)));
}
