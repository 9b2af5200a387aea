import { decodeRequest } from '../../src/otlp/protobuf/decode-request.ts';

// Records as plain data, from our decoder and from a message of protobufjs, so that the two can be compared.

const entriesOf = (attributes) => attributes.keys.map((key, index) => [key, attributes.at(index)]);

export function ourRecords(signal, body, rejections = new Map()) {
  const records = [];
  decodeRequest(signal, body, rejections, ({ signal: _, bytes: __, source, attributes, nested, ...rest }) => {
    records.push({
      ...rest,
      resource: entriesOf(source.resource),
      attributes: entriesOf(attributes),
      nested: nested?.map(entriesOf),
    });
  });
  return records;
}

function milliseconds(nanoseconds) {
  const microseconds = BigInt(String(nanoseconds)) / 1000n;
  return Number(microseconds / 1000n) + Number(microseconds % 1000n) / 1000;
}

const idOf = (bytes, length) =>
  bytes.length === length && bytes.some(Boolean) ? Buffer.from(bytes).toString('hex') : null;
const pairsOf = (pairs = []) => pairs.map(({ key, value }) => [key, plainValue(value)]);

function plainValue(value) {
  if (!value?.kind) return null;
  const held = value[value.kind];
  if (value.kind === 'arrayValue') return held.values.map(plainValue);
  if (value.kind === 'kvlistValue') return Object.fromEntries(pairsOf(held.values));
  if (value.kind === 'bytesValue') return Buffer.from(held).toString('base64');
  return value.kind === 'intValue' ? Number(String(held)) : held;
}

const spanOf = (span) => ({
  name: span.name,
  traceId: idOf(span.traceId, 16),
  spanId: idOf(span.spanId, 8),
  parentSpanId: idOf(span.parentSpanId, 8),
  time: milliseconds(span.startTimeUnixNano),
  end: milliseconds(span.endTimeUnixNano),
  statusMessage: span.status?.message ?? '',
  attributes: pairsOf(span.attributes),
  nested: [...span.events, ...span.links].map((each) => pairsOf(each.attributes)),
});

const logOf = (log) => ({
  name: log.eventName,
  traceId: idOf(log.traceId, 16),
  time: milliseconds(log.timeUnixNano) || milliseconds(log.observedTimeUnixNano),
  body: plainValue(log.body),
  attributes: pairsOf(log.attributes),
});

function pointsOf(metric) {
  const data = metric.gauge ?? metric.sum ?? metric.histogram ?? metric.exponentialHistogram ?? metric.summary;
  return (data?.dataPoints ?? []).map((point) => ({
    name: metric.name,
    start: milliseconds(point.startTimeUnixNano),
    time: milliseconds(point.timeUnixNano),
    value: point.value === 'asInt' ? Number(String(point.asInt)) : point.value ? point.asDouble : null,
    cumulative: data.aggregationTemporality === 2,
    attributes: pairsOf(point.attributes),
  }));
}

const SHAPES = {
  traces: ['Spans', 'spans', spanOf],
  logs: ['Logs', 'logRecords', logOf],
  metrics: ['Metrics', 'metrics', pointsOf],
};

export function referenceRecords(signal, request) {
  const [kind, list, read] = SHAPES[signal];
  return request[`resource${kind}`].flatMap((ofResource) =>
    ofResource[`scope${kind}`]
      .flatMap((scoped) => scoped[list].flatMap(read))
      .map((record) => ({ ...record, resource: pairsOf(ofResource.resource?.attributes) })),
  );
}
