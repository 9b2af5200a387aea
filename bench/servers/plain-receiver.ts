// The obvious receiver, as a program: decode everything, insert a row a record, commit, and only then reply.
import { parseArgs } from 'node:util';
import Fastify from 'fastify';
import type { Long } from 'protobufjs';
import { Database } from '../../src/store/sqlite/driver.ts';
import { type Decoded, decoders, type Pairs, type Value } from './otlp-schema.ts';

const text = { type: 'string' } as const;
const { values: flags } = parseArgs({ options: { db: text, 'http-port': text, 'grpc-port': text } });

const db = new Database(flags.db);
db.pragma('journal_mode = WAL');
db.pragma('synchronous = FULL');
db.pragma('cache_size = -65536');
db.exec(`CREATE TABLE records (
  signal TEXT, name TEXT, trace_id BLOB, span_id BLOB, parent_span_id BLOB,
  start_ns INTEGER, time_ns INTEGER, status INTEGER, value REAL, resource TEXT, attributes TEXT
)`);
const insert = db.prepare('INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)');

function plain(value: Value): unknown {
  const { kind } = value;
  if (kind === 'list') return value.list.values.map(plain);
  return kind === 'whole' ? value.whole.high * 2 ** 32 + (value.whole.low >>> 0) : value[kind];
}

function json(pairs: Pairs = []): string {
  const attributes: Record<string, unknown> = {};
  for (const { key, value } of pairs) attributes[key] = plain(value);
  return JSON.stringify(attributes);
}

const nanoseconds = (time?: Long) => time && (BigInt(time.high) << 32n) | BigInt(time.low >>> 0);

function insertRecord(signal: string, name: string | undefined, resource: string, record: Decoded): void {
  const id = (bytes?: Buffer) => (bytes?.length ? bytes : null);
  const ids = [id(record.traceId), id(record.spanId), id(record.parentSpanId)];
  const times = [nanoseconds(record.start), nanoseconds(record.time)];
  insert.run(signal, name, ids, times, record.status?.code, record.value, resource, json(record.attributes));
}

const store = db.transaction((signal: keyof typeof decoders, body: Buffer) => {
  for (const { resource, scopes } of decoders[signal](body).resources) {
    const resourceJson = json(resource.attributes);
    for (const record of scopes.flatMap((scope) => scope.records)) {
      const name = record.name ?? record.body?.text;
      for (const row of record.sum?.points ?? [record]) insertRecord(signal, name, resourceJson, row);
    }
  }
});

const contentType = 'application/x-protobuf';
const app = Fastify({ bodyLimit: 64 * 2 ** 20 });
app.addContentTypeParser(contentType, { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
app.get('/healthz', () => 'ok');
for (const signal of ['traces', 'logs', 'metrics'] as const) {
  app.post<{ Body: Buffer }>(`/v1/${signal}`, (request, reply) => {
    store(signal, request.body);
    return reply.type(contentType).send(Buffer.alloc(0));
  });
}
await app.listen({ host: '127.0.0.1', port: Number(flags['http-port']) });
