import { setTimeout as sleep } from 'node:timers/promises';
import { ProtobufLogsSerializer } from '@opentelemetry/otlp-transformer';
import type { Config } from '../config/options.ts';
import { serviceUrl } from '../config/service-url.ts';
import type { Destination } from '../ingest/files/import-file.ts';
import { RequestBuilder } from '../otlp/protobuf/request-builder.ts';
import { SIGNALS, type Signal } from '../otlp/records.ts';
import { type Rejections, reject } from '../otlp/rejections.ts';
import { Problem } from '../runtime/problem.ts';
import { reach } from './ask.ts';

const RETRIED = [429, 502, 503, 504];
const MOST_TRIES = 30;

/** Exports scrubbed records to the service at `url`, in order, as a client would. */
export function serviceDestination(config: Config): Destination {
  const [token] = config.ingest_token ?? [];
  const headers = { 'content-type': 'application/x-protobuf', ...(token && { authorization: `Bearer ${token}` }) };
  let turn: Promise<unknown> = Promise.resolve();

  async function send(signal: Signal, body: Buffer, rejections: Rejections, tries = 1): Promise<void> {
    const response = await reach(config, `/v1/${signal}`, { method: 'POST', headers, body });
    const reply = new Uint8Array(await response.arrayBuffer());
    if (RETRIED.includes(response.status) && tries < MOST_TRIES)
      return sleep(1000).then(() => send(signal, body, rejections, tries + 1));
    if (response.status === 401) throw new Problem('unauthenticated', `${config.url} needs a valid --ingest-token`);
    if (!response.ok || response.headers.get('content-type') !== headers['content-type'])
      throw new Problem(
        'unavailable',
        `${serviceUrl(config)} did not take the records: it answered ${response.status}`,
      );
    // The three signals' replies have the same fields on the wire.
    const { rejectedLogRecords = 0, errorMessage = '' } =
      ProtobufLogsSerializer.deserializeResponse(reply).partialSuccess ?? {};
    if (rejectedLogRecords > 0)
      reject(rejections, errorMessage.replace(/^\d+ rejected: /, ''), Number(rejectedLogRecords));
  }

  return {
    write(entries) {
      const written = turn.then(async () => {
        const rejections: Rejections = new Map();
        for (const signal of SIGNALS) {
          const request = new RequestBuilder();
          for (const entry of entries) if (entry.signal === signal) request.add(entry.source, entry.bytes);
          if (request.length > 0) await send(signal, request.finish(), rejections);
        }
        return rejections;
      });
      turn = written;
      return written;
    },
  };
}
