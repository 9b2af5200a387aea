import type { Signal } from '../records.ts';

export type Scalar =
  'string' | 'id' | 'base64' | 'bool' | 'int32' | 'int64' | 'fixed32' | 'fixed64' | 'sfixed64' | 'double';

export interface Field {
  readonly name: string;
  readonly number: number;
  readonly type: Scalar | Message;
  readonly repeated: boolean;
}

export interface Message {
  readonly byName: Map<string, Field>;
  readonly byNumber: Map<number, Field>;
  /** A span, log record or point: the unit that is rejected alone. */
  readonly isRecord: boolean;
  holdsRecords?: boolean;
}

/** Fields by their JSON names; a type in brackets repeats. */
type Fields = Record<string, [number, Scalar | Message | [Scalar | Message]]>;

function define(into: Message, fields: Fields): Message {
  for (const [name, [number, type]] of Object.entries(fields)) {
    const field = { name, number, type: Array.isArray(type) ? type[0] : type, repeated: Array.isArray(type) };
    // The specification has only lowerCamelCase. A Collector also takes the names of the `.proto` files.
    into.byName.set(name, field).set(
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      field,
    );
    into.byNumber.set(number, field);
    if (typeof field.type !== 'string' && (field.type.isRecord || field.type.holdsRecords)) into.holdsRecords = true;
  }
  return into;
}

const message = (fields: Fields, isRecord = false) =>
  define({ byName: new Map(), byNumber: new Map(), isRecord }, fields);
const record = (fields: Fields) => message(fields, true);

export const ANY_VALUE = message({});
const pair = message({ key: [1, 'string'], value: [2, ANY_VALUE] });
define(ANY_VALUE, {
  stringValue: [1, 'string'],
  boolValue: [2, 'bool'],
  intValue: [3, 'int64'],
  doubleValue: [4, 'double'],
  arrayValue: [5, message({ values: [1, [ANY_VALUE]] })],
  kvlistValue: [6, message({ values: [1, [pair]] })],
  bytesValue: [7, 'base64'],
});

const attributesAt = (number: number): Fields => ({
  attributes: [number, [pair]],
  droppedAttributesCount: [number + 1, 'int32'],
});

const span = record({
  traceId: [1, 'id'],
  spanId: [2, 'id'],
  traceState: [3, 'string'],
  parentSpanId: [4, 'id'],
  name: [5, 'string'],
  kind: [6, 'int32'],
  startTimeUnixNano: [7, 'fixed64'],
  endTimeUnixNano: [8, 'fixed64'],
  ...attributesAt(9),
  events: [11, [message({ timeUnixNano: [1, 'fixed64'], name: [2, 'string'], ...attributesAt(3) })]],
  links: [13, [message({ traceId: [1, 'id'], spanId: [2, 'id'], ...attributesAt(4) })]],
  status: [15, message({ message: [2, 'string'], code: [3, 'int32'] })],
  flags: [16, 'fixed32'],
});

const log = record({
  timeUnixNano: [1, 'fixed64'],
  severityNumber: [2, 'int32'],
  severityText: [3, 'string'],
  body: [5, ANY_VALUE],
  ...attributesAt(6),
  flags: [8, 'fixed32'],
  traceId: [9, 'id'],
  spanId: [10, 'id'],
  observedTimeUnixNano: [11, 'fixed64'],
  eventName: [12, 'string'],
});

const pointsOf = (attributes: number, fields: Fields): Fields => ({
  dataPoints: [
    1,
    [
      record({
        attributes: [attributes, [pair]],
        startTimeUnixNano: [2, 'fixed64'],
        timeUnixNano: [3, 'fixed64'],
        ...fields,
      }),
    ],
  ],
});
const number: Fields = { asDouble: [4, 'double'], asInt: [6, 'sfixed64'] };
const totals: Fields = { count: [4, 'fixed64'], sum: [5, 'double'] };
const temporality: Fields = { aggregationTemporality: [2, 'int32'] };
const buckets: Fields = { bucketCounts: [6, ['fixed64']], explicitBounds: [7, ['double']] };

/** Exemplars, quantiles and exponential buckets are left out: no Claude client sends them. */
export const METRIC = message({
  name: [1, 'string'],
  description: [2, 'string'],
  unit: [3, 'string'],
  gauge: [5, message(pointsOf(7, number))],
  sum: [7, message({ ...pointsOf(7, number), ...temporality, isMonotonic: [3, 'bool'] })],
  histogram: [9, message({ ...pointsOf(9, { ...totals, ...buckets }), ...temporality })],
  exponentialHistogram: [10, message({ ...pointsOf(1, totals), ...temporality })],
  summary: [11, message(pointsOf(7, totals))],
});

const resource = message(attributesAt(1));
export const SCOPE = message({ name: [1, 'string'], version: [2, 'string'], ...attributesAt(3) });

/** The three requests have one shape and the same field numbers; only their JSON names differ. */
function request(kind: string, list: string, item: Message): Message {
  const scoped = message({ scope: [1, SCOPE], [list]: [2, [item]] });
  return message({ [`resource${kind}`]: [1, [message({ resource: [1, resource], [`scope${kind}`]: [2, [scoped]] })]] });
}

export const REQUESTS: Record<Signal, Message> = {
  traces: request('Spans', 'spans', span),
  logs: request('Logs', 'logRecords', log),
  metrics: request('Metrics', 'metrics', METRIC),
};
