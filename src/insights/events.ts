import Type from 'typebox';
import { type Dimension, RECORD_DIMENSIONS } from '../calls/dimensions.ts';
import { invalid } from '../runtime/problem.ts';
import { CLAUDE_CODE } from '../sources/claude-code/claude-code.ts';
import { detailsIn } from '../sources/claude-code/tool-input.ts';
import { asText } from '../sources/coerce.ts';
import { entryOf } from '../sources/entry.ts';
import type { Grouping } from '../store/contract.ts';
import { Groups } from '../store/tallies/groups.ts';
import { type ArchivedEvent, archivedEvents } from './archived-events.ts';
import { CURSOR, NEXT_CURSOR, pageOf } from './asking/cursor.ts';
import { groupedNames, INTERVAL, ORDER, retentionWarnings, rowHeads } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { rowOrder } from './asking/row-order.ts';
import { described, groupRow, limit, several, Time, Warnings } from './asking/schemas.ts';
import { isDimension } from './asking/selection.ts';
import { isoTime } from './asking/time-range.ts';

export const ATTRIBUTE_PREFIX = 'attribute.';

type Chunks = AsyncIterable<{ last: number; events: ArchivedEvent[] }>;
type Position = [time: number, fingerprint: number];

const EventRow = Type.Object({
  time: Time,
  name: Type.String(),
  ...described(RECORD_DIMENSIONS),
  attributes: Type.Record(Type.String(), Type.Unknown()),
});
type Listed = { position: Position; row: Type.Static<typeof EventRow> };
const COUNT = { count: Type.Integer() };

/** A name that is no dimension is an attribute; the prefix names an attribute that a dimension hides. */
function columnOf(event: ArchivedEvent, name: string): string | null {
  if (name === 'name') return event.name;
  if (isDimension(name, RECORD_DIMENSIONS)) return event.valueFor(name);
  const key = name.startsWith(ATTRIBUTE_PREFIX) ? name.slice(ATTRIBUTE_PREFIX.length) : name;
  return asText(event.record.attributes.get(key));
}

export const events = question({
  path: '/events',
  summary: 'Any archived event, listed newest first, or counted with `group_by` or `interval`',
  dimensions: RECORD_DIMENSIONS,
  prefixes: [ATTRIBUTE_PREFIX],
  parameters: {
    name: several('The name of the event, such as permission_mode_changed'),
    group_by: several('Up to three of `name`, dimensions and attributes, with commas between them'),
    ...INTERVAL,
    sort: ORDER.sort,
    limit: limit(100, 10_000),
    ...CURSOR,
  },
  answer: Type.Object({
    total: Type.Optional(Type.Object(COUNT)),
    rows: Type.Array(Type.Union([EventRow, groupRow(COUNT)])),
    ...NEXT_CURSOR,
    warnings: Warnings,
  }),
  columns: ({ group_by, interval }) =>
    group_by || interval ? ['count'] : ['time', 'name', ...Object.keys(RECORD_DIMENSIONS)],
  async ask(store, { query, selection, zone }) {
    const names = query.name?.map((name) => (name.startsWith(CLAUDE_CODE) ? name.slice(CLAUDE_CODE.length) : name));
    const wanted = Object.entries(query).filter(([key]) => key.startsWith(ATTRIBUTE_PREFIX)) as [string, unknown[]][];
    const isWanted = (event: ArchivedEvent) => wanted.every(([key, values]) => values.includes(columnOf(event, key)));
    async function* chunksBefore(to: number): Chunks {
      for await (const { last, events } of archivedEvents(store, { ...selection, to }, names)) {
        yield { last, events: events.filter(isWanted) };
      }
    }
    const warnings = await retentionWarnings(store, selection.from < (await store.watermark()));

    const grouping = {
      by: groupedNames(query.group_by),
      buckets: query.interval && { interval: query.interval, zone },
    };
    if (grouping.by.length === 0 && !grouping.buckets) {
      if (query.sort && query.sort.join() !== '-time') throw invalid('a list of events takes only sort=-time');
      const { page, next_cursor } = await pageOf<Listed, Position>(query, {
        name: 'events',
        like: [0, 0],
        read: (after, most) =>
          newestEvents(chunksBefore(Math.min(selection.to, (after?.[0] ?? Infinity) + 1)), most, after),
        positionOf: ({ position }) => position,
      });
      return { rows: page.map(({ row }) => row), next_cursor, warnings };
    }

    if (grouping.by.includes('count') || grouping.by.includes('time') || grouping.by.includes('__proto__')) {
      throw invalid(`group_by names a column of the answer; put ${ATTRIBUTE_PREFIX} before an attribute of that name`);
    }
    const order = rowOrder({ sort: query.sort ?? [] }, grouping, ['count']);
    const all = await countEvents(chunksBefore(selection.to), grouping);
    const { page, next_cursor } = await pageOf<(typeof all)[number], [string]>(query, {
      name: 'event counts',
      like: [''],
      async read(after, most) {
        // Of equal rows the later stays later, so this finds its place after the row that it was.
        const last = after && ({ ...detailsIn(after[0]) } as (typeof all)[number]);
        const rows = order(last ? [...all, last] : all);
        const first = last ? rows.indexOf(last) + 1 : 0;
        return rows.slice(first, first + most);
      },
      positionOf: (row) => [JSON.stringify(row)],
      moving: { idOf: ({ count: _count, ...values }) => JSON.stringify(values) },
    });
    return { total: { count: all.reduce((sum, row) => sum + row.count, 0) }, rows: page, next_cursor, warnings };
  },
});

async function countEvents(chunks: Chunks, grouping: { by: string[]; buckets: Grouping['buckets'] }) {
  const groups = new Groups(grouping.buckets, () => ({ count: 0 }));
  for await (const { events } of chunks) {
    for (const event of events) {
      const values = grouping.by.map((name) => columnOf(event, name));
      groups.tally(values, event.time).count++;
    }
  }
  const headOf = rowHeads(grouping);
  return groups.list().map((group) => Object.assign(headOf(group), group.tally));
}

/** Stops at the first chunk that is older than a full page. */
async function newestEvents(chunks: Chunks, limit: number, after: Position | undefined) {
  const compare = (a: Position, b: Position) => b[0] - a[0] || b[1] - a[1];
  let newest: Listed[] = [];
  for await (const { last, events } of chunks) {
    const oldest = newest[limit - 1]?.position[0] ?? 0;
    if (last < oldest) break;
    for (const event of events) {
      if (event.time < oldest) continue;
      const position: Position = [event.time, entryOf(event.record, event.name).fingerprint];
      if (!after || compare(after, position) < 0) newest.push({ position, row: eventRow(event) });
    }
    newest = newest.sort((a, b) => compare(a.position, b.position)).slice(0, limit);
  }
  return newest;
}

function eventRow({ time, name, record, valueFor }: ArchivedEvent) {
  const dimensions = Object.keys(RECORD_DIMENSIONS).map((dimension) => [dimension, valueFor(dimension as Dimension)]);
  return { time: isoTime(time), name, ...Object.fromEntries(dimensions), attributes: record.attributes.toObject() };
}
