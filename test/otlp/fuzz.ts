import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decompressor } from '../../src/otlp/compression/decompress.ts';
import { jsonToWire } from '../../src/otlp/json/json-to-wire.ts';
import { parseJson } from '../../src/otlp/json/parse-json.ts';
import { wireToJson } from '../../src/otlp/json/wire-to-json.ts';
import { decodeRequest } from '../../src/otlp/protobuf/decode-request.ts';
import { RequestBuilder } from '../../src/otlp/protobuf/request-builder.ts';
import { REQUESTS } from '../../src/otlp/protobuf/schema.ts';
import { WireReader } from '../../src/otlp/protobuf/wire-reader.ts';
import { Refusal } from '../../src/otlp/refusal.ts';
import { countRejected } from '../../src/otlp/rejections.ts';
import { signalOf } from '../support/client.ts';
import { COMPRESSIONS } from '../support/compressions.ts';
import { RECORDINGS, recordedBodies } from '../support/recordings.ts';
import { fromProtobuf, toProtobuf } from '../support/reference-codec.ts';
import { damage, damaged, mistyped, requests, sdkSpans } from './arbitraries.ts';
import { ourRecords, referenceRecords } from './plain-records.ts';
import { ZSTD_FIXTURES } from './zstd-fixtures.ts';

const fromJson = (signal, text, rejections = new Map()) => jsonToWire(signal, parseJson(Buffer.from(text)), rejections);

/** Undefined for a clean refusal. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** What `toolscope export` would print for the records that were taken. */
function printed(signal, body) {
  const builder = new RequestBuilder();
  decodeRequest(signal, body, new Map(), (record) => builder.add(record.source, record.bytes));
  return JSON.stringify(wireToJson(REQUESTS[signal], new WireReader(builder.finish())));
}

export function fuzzDecoders(seed, numRuns) {
  const holds = (...args) => fc.assert(fc.property(...args), { seed, numRuns });

  test('valid requests give the records that protobufjs reads, as protobuf, as JSON and printed again', () => {
    holds(requests, (request) => {
      const signal = signalOf(request);
      const body = toProtobuf(signal, request);
      const expected = referenceRecords(signal, fromProtobuf(signal, body));
      expect(ourRecords(signal, body)).toEqual(expected);
      expect(ourRecords(signal, fromJson(signal, JSON.stringify(request)))).toEqual(expected);
      expect(ourRecords(signal, fromJson(signal, printed(signal, body)))).toEqual(expected);
    });
  });

  test("the official encoder's protobuf and JSON give the spans that went in", () => {
    holds(sdkSpans, (spans) => {
      const body = Buffer.from(ProtobufTraceSerializer.serializeRequest(spans));
      const records = ourRecords('traces', body);
      expect(records).toEqual(referenceRecords('traces', fromProtobuf('traces', body)));
      expect(records.map(({ name, attributes }) => [name, attributes])).toEqual(
        spans.map(({ name, attributes }) => [name, Object.entries(attributes)]),
      );
      expect(ourRecords('traces', fromJson('traces', JsonTraceSerializer.serializeRequest(spans)))).toEqual(records);
    });
  });

  test('damaged protobuf gives a clean refusal, or records that can be printed and read back', () => {
    const generated = requests.map((request) => ({
      signal: signalOf(request),
      body: toProtobuf(signalOf(request), request),
    }));
    const small = recordedBodies('protobuf-2.1.358').filter(({ body }) => body.length < 6000);
    let compared = 0;
    holds(fc.oneof(generated, fc.constantFrom(...small)), damage, ({ signal, body }, edits) => {
      const bytes = damaged(body, edits);
      const rejections = new Map();
      const records = unlessRefused(() => ourRecords(signal, bytes, rejections));
      if (!records) return;
      expect(ourRecords(signal, fromJson(signal, printed(signal, bytes)))).toHaveLength(records.length);

      // Where protobufjs reads the bytes and writes the same ones back, there is only one thing that they can mean.
      let reference: object;
      try {
        reference = fromProtobuf(signal, bytes);
        if (!Buffer.from(reference.$type.encode(reference).finish()).equals(bytes)) return;
      } catch {
        return;
      }
      if (reference.$type.encode(reference.$type.fromObject(reference.toJSON())).len !== bytes.length) return;
      const expected = referenceRecords(signal, reference);
      expect(records.length + countRejected(rejections)).toBe(expected.length);
      expect(records).toEqual(
        expected.filter((record) => (record.traceId !== null && record.spanId !== null) || signal !== 'traces'),
      );
      compared++;
    });
    expect(compared).toBeGreaterThan(0);
  });

  test('JSON that is damaged, or has any value in any place, gives records or a clean refusal', () => {
    holds(requests, damage, fc.nat(), fc.jsonValue(), (request, edits, place, value) => {
      const signal = signalOf(request);
      const sent = referenceRecords(signal, fromProtobuf(signal, toProtobuf(signal, request))).length;
      for (const text of [
        damaged(Buffer.from(JSON.stringify(request)), edits),
        JSON.stringify(mistyped(request, place, value)),
      ]) {
        const records = unlessRefused(() => ourRecords(signal, fromJson(signal, text)));
        expect(records?.length ?? 0).toBeLessThanOrEqual(sent + 10);
      }
    });
  });

  test('damage to a format with a checksum gives a clean refusal, or the very bytes that were sent', async () => {
    const body = readFileSync(join(RECORDINGS, 'protobuf-2.1.358/003-traces.pb'));
    const samples = [
      ...COMPRESSIONS.filter(([name]) => /gzip|deflate|lz4|framed/.test(name)).map(([name, compress]) => [
        name,
        compress(body),
      ]),
      ...ZSTD_FIXTURES.map((each) => ['zstd', each]),
    ];
    for (const [name, bytes] of samples) expect((await decompressor(name)(bytes)).equals(body), name).toBe(true);
    const property = fc.asyncProperty(fc.constantFrom(...samples), fc.nat(), async ([name, bytes], bit) => {
      const flipped = Buffer.from(bytes);
      flipped[(bit >> 3) % bytes.length] ^= 1 << (bit & 7);
      const result = await decompressor(name)(flipped).catch((error) => error);
      expect(result instanceof Refusal || result.equals(body), name).toBe(true);
    });
    await fc.assert(property, { seed, numRuns });
  });
}
