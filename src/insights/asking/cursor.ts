import Type from 'typebox';
import { invalid } from '../../runtime/problem.ts';
import { jsonIn } from '../../sources/claude-code/tool-input.ts';
import { nullable } from './schemas.ts';

type Position = readonly (string | number)[];

export const CURSOR = {
  cursor: Type.Optional(Type.String({ maxLength: 16_384, description: 'The `next_cursor` of the page before' })),
};
export const NEXT_CURSOR = { next_cursor: nullable(Type.String(), 'Null on the last page') };

/** `list` names the route and its order, so that a cursor fits no other. `like` is any position of the right types. */
export function readCursor<T extends Position>(cursor: string | undefined, list: string, like: T): T | undefined {
  if (cursor === undefined) return undefined;
  const read = jsonIn(Buffer.from(cursor, 'base64url').toString());
  const [named, ...position] = Array.isArray(read) ? read : [];
  if (named === list && like.every((item, index) => typeof item === typeof position[index])) {
    return position.slice(0, like.length) as unknown as T;
  }
  throw invalid('cursor is not a next_cursor of this route with this sort');
}

/** Takes up to one item more than `limit`, which tells that there is a next page. */
export function pageOf<Item>(items: Item[], limit: number, list: string, positionOf: (item: Item) => Position) {
  const last = items.length > limit ? items[limit - 1] : undefined;
  const next_cursor = last ? Buffer.from(JSON.stringify([list, ...positionOf(last)])).toString('base64url') : null;
  return { page: items.slice(0, limit), next_cursor };
}
