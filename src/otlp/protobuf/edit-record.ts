import type { OtlpRecord, Source, Value } from '../records.ts';
import { Attributes } from './attributes.ts';
import { decodeLog, LOG_ATTRIBUTE, LOG_BODY } from './decode-log.ts';
import { decodePoints, METRIC_KINDS, POINT } from './decode-points.ts';
import { RESOURCE_ATTRIBUTE, SCOPE_ATTRIBUTE } from './decode-request.ts';
import { decodeSpan, SPAN_ATTRIBUTE, SPAN_NESTED, SPAN_STATUS, STATUS_MESSAGE } from './decode-span.ts';
import { writeAttribute, writeValue } from './values.ts';
import { WireReader } from './wire-reader.ts';
import { WireWriter } from './wire-writer.ts';

/** Attributes to set, or with `undefined` to remove. */
export type Changes = Map<string, Value | undefined>;

/** What is left out stays as it is. */
export interface Edits {
  readonly attributes?: Changes | undefined;
  /** One entry for each of a span's `nested`. */
  readonly nested?: readonly (Changes | undefined)[] | undefined;
  readonly statusMessage?: string | undefined;
  readonly body?: Value | undefined;
}

/** A copy of a record with some of its fields changed. */
export function editRecord(record: OtlpRecord, edits: Edits): OtlpRecord {
  const writer = new WireWriter(record.bytes.length + 256);
  const start = writer.open(1);
  const fields = new WireReader(record.bytes);
  if (record.signal === 'traces') editSpan(writer, fields, record.attributes, record.nested, edits);
  else if (record.signal === 'logs') {
    copy(writer, fields, LOG_ATTRIBUTE, record.attributes, edits.attributes, () => {
      if (fields.tag !== LOG_BODY || edits.body === undefined) return false;
      writeValue(writer, LOG_BODY >>> 3, edits.body);
      return true;
    });
  } else editMetric(writer, fields, record.attributes, edits);

  const edited = new WireReader(writer.close(start).finish());
  edited.next();
  if (record.signal === 'traces') return decodeSpan(edited, record.source);
  if (record.signal === 'logs') return decodeLog(edited, record.source);
  let point = record;
  decodePoints(edited, (decode) => {
    point = decode(record.source);
  });
  return point;
}

export function editSource(source: Source, ofResource?: Changes, ofScope?: Changes): Source {
  const [resource, resourceBytes] = withChanges(source.resourceBytes, RESOURCE_ATTRIBUTE, source.resource, ofResource);
  const [scope, scopeBytes] = withChanges(source.scopeBytes, SCOPE_ATTRIBUTE, source.scope, ofScope);
  return { resource, scope, resourceBytes, scopeBytes };
}

function withChanges(message: Buffer, tag: number, attributes: Attributes, changes?: Changes): [Attributes, Buffer] {
  if (!changes) return [attributes, message];
  const writer = new WireWriter();
  copy(writer, new WireReader(message), tag, attributes, changes);
  const bytes = writer.finish();
  return [Attributes.read(new WireReader(bytes), tag), bytes];
}

function editSpan(
  writer: WireWriter,
  fields: WireReader,
  attributes: Attributes,
  nested: readonly Attributes[],
  edits: Edits,
): void {
  let index = 0;
  copy(writer, fields, SPAN_ATTRIBUTE, attributes, edits.attributes, () => {
    const attributeTag = SPAN_NESTED.get(fields.tag);
    if (!attributeTag && (fields.tag !== SPAN_STATUS || edits.statusMessage === undefined)) return false;
    const start = writer.open(fields.tag >>> 3);
    const inner = fields.enter();
    if (attributeTag) {
      copy(writer, inner, attributeTag, nested[index] as Attributes, edits.nested?.[index]);
      index++;
    } else {
      while (inner.next()) if (inner.tag !== STATUS_MESSAGE) copyField(writer, inner);
      if (edits.statusMessage) writer.text(STATUS_MESSAGE >>> 3, edits.statusMessage);
    }
    writer.close(start);
    return true;
  });
}

function editMetric(writer: WireWriter, fields: WireReader, attributes: Attributes, edits: Edits): void {
  while (fields.next()) {
    const kind = METRIC_KINDS.get(fields.tag);
    if (!kind) {
      copyField(writer, fields);
      continue;
    }
    const dataStart = writer.open(fields.tag >>> 3);
    for (const data = fields.enter(); data.next(); ) {
      if (data.tag === POINT) {
        const pointStart = writer.open(POINT >>> 3);
        copy(writer, data.enter(), kind.attribute, attributes, edits.attributes);
        writer.close(pointStart);
      } else copyField(writer, data);
    }
    writer.close(dataStart);
  }
}

function copyField(writer: WireWriter, reader: WireReader): void {
  writer.range(reader.buffer, reader.fieldStart, reader.end);
}

/** Copies a message whose attributes stand under `tag`. `rewrite` returns true for another field that it wrote itself. */
function copy(
  writer: WireWriter,
  fields: WireReader,
  tag: number,
  attributes: Attributes,
  changes: Changes | undefined,
  rewrite?: () => boolean,
): void {
  let index = 0;
  const { keys } = attributes;
  // Attributes that stay are copied a run at a time.
  let uncopied = fields.end;
  while (fields.next()) {
    if (fields.tag === tag && !changes?.has(keys[index++] as string)) continue;
    writer.range(fields.buffer, uncopied, fields.fieldStart);
    uncopied = fields.tag === tag || rewrite?.() ? fields.end : fields.fieldStart;
  }
  writer.range(fields.buffer, uncopied, fields.end);
  for (const [key, value] of changes ?? []) if (value !== undefined) writeAttribute(writer, tag >>> 3, key, value);
}
