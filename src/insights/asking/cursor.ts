import Type from 'typebox';
import { textHash } from '../../calls/text-hash.ts';
import { invalid } from '../../runtime/problem.ts';
import { jsonIn } from '../../sources/claude-code/tool-input.ts';
import { nullable } from './schemas.ts';

type Position = readonly (string | number)[];

export const CURSOR = {
  cursor: Type.Optional(Type.String({ maxLength: 16_384, description: 'The `next_cursor` of the page before' })),
};
export const NEXT_CURSOR = { next_cursor: nullable(Type.String(), 'Null on the last page') };

/** A cursor knows this many of the latest rows, and half as many earlier ones. It then has about 3,000 characters. */
const OVERLAP = 300;
const MARK_BYTES = 5;

/** An ordered list that is read a page at a time. */
export interface List<Item, At extends Position> {
  /** Of the route and its order, so that a cursor fits no other. */
  readonly name: string;
  /** Any position of the right types. */
  readonly like: At;
  read(after: At | undefined, limit: number): Promise<Item[]>;
  positionOf(item: Item): At;
  /** Only where a late record can move an item. */
  readonly moving?: {
    idOf(item: Item): string;
    /** For a list that grows at its head: a position just before its first item. */
    headOf?(first: Item): At | undefined;
    /** Whether an item may still move a long way. */
    isUnsettled?(item: Item): boolean;
  };
}

function readCursor<At extends Position>(cursor: string, name: string, like: At): [At | undefined, number[]] {
  const [head, tail] = cursor.split('.').map((part) => Buffer.from(part, 'base64url'));
  const read = jsonIn(String(head));
  const [named, ...position] = Array.isArray(read) ? read : [];
  const isAtStart = position.length === 0 && tail;
  if (named !== name || !(isAtStart || like.every((item, index) => typeof item === typeof position[index]))) {
    throw invalid('cursor is not a next_cursor of this route with this sort');
  }
  const length = Math.floor((tail?.length ?? 0) / MARK_BYTES);
  const marks = Array.from({ length }, (_, index) => tail?.readUIntLE(index * MARK_BYTES, MARK_BYTES) as number);
  return [isAtStart ? undefined : (position.slice(0, like.length) as unknown as At), marks];
}

function writeCursor(name: string, position: Position = [], marks: readonly number[] = []): string {
  const tail = Buffer.alloc(marks.length * MARK_BYTES);
  for (const [index, mark] of marks.entries()) tail.writeUIntLE(mark, index * MARK_BYTES, MARK_BYTES);
  const parts = [Buffer.from(JSON.stringify([name, ...position])), tail].filter((part) => part.length > 0);
  return parts.map((part) => part.toString('base64url')).join('.');
}

/**
 * Where items move, each page reads on from `OVERLAP` items before the end of the last, and leaves out those that the
 * cursor marks as given. So an item that has crossed that end, either way, comes once.
 */
export async function pageOf<Item, At extends Position>(
  { cursor, limit }: { cursor?: string; limit: number },
  { name, like, read, positionOf, moving }: List<Item, At>,
): Promise<{ page: Item[]; next_cursor: string | null }> {
  const [after, marks] = cursor === undefined ? [undefined, []] : readCursor(cursor, name, like);
  const found = await read(after, marks.length + limit + 1);
  const markOf = (item: Item) => textHash(moving?.idOf(item) ?? '') % 256 ** MARK_BYTES;
  const given = new Set(marks);
  const left = given.size > 0 ? found.filter((item) => !given.has(markOf(item))) : found;
  const page = left.slice(0, limit);
  const last = page.at(-1) as Item;
  if (left.length <= limit) return { page, next_cursor: null };
  if (!moving) return { page, next_cursor: writeCursor(name, positionOf(last)) };

  const passed = found.slice(0, found.indexOf(last) + 1);
  for (const item of passed) given.delete(markOf(item));
  const behind = passed.slice(0, -OVERLAP);
  const earlier = [...given, ...behind.filter((item) => moving.isUnsettled?.(item)).map(markOf)];
  const kept = [...earlier, ...passed.slice(-OVERLAP).map(markOf)].slice(-1.5 * OVERLAP);
  const from = behind.length > 0 ? positionOf(behind.at(-1) as Item) : (after ?? moving.headOf?.(found[0] as Item));
  return { page, next_cursor: writeCursor(name, from, kept) };
}
