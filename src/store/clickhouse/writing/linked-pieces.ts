import { sql } from 'kysely';
import { PRIVATE_TEXTS } from '../../../calls/fields.ts';
import { MODE_KEY } from '../../../calls/part.ts';
import { queryFile } from '../../query-file.ts';
import { distinct, type Sql, slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import {
  callLink,
  decodePiece,
  isPart,
  type Link,
  linksOf,
  type Piece,
  type PieceRow,
  pieceId,
} from '../format/piece.ts';

/** Conditions that together select the pieces stored under some links. */
export function underLinks(generation: number, links: readonly Link[]): Sql[] {
  return slices(links).map(
    (slice) => sql`generation = ${generation} AND scope IN ${distinct(slice.map(({ scope }) => scope))}
      AND link IN ${distinct(slice.map(({ link }) => link))}`,
  );
}

const texts = sql.raw(PRIVATE_TEXTS.join());

export async function readPieces(connection: Connection, where: Sql): Promise<Piece[]> {
  return (await connection.rows<PieceRow>(queryFile('clickhouse/pieces', { texts, where }))).map(decodePiece);
}

export async function piecesUnder(connection: Connection, generation: number, links: readonly Link[], only = sql`1`) {
  const reads = underLinks(generation, links).map((where) => readPieces(connection, sql`${where} AND ${only}`));
  return (await Promise.all(reads)).flat();
}

const isMode = (piece: Piece) => isPart(piece) && piece.key === MODE_KEY;

/**
 * `known` and every stored piece that is linked to them, however indirectly, each once. Rows of `batch` are not read
 * back: the caller has just written them.
 */
export async function withLinked(
  connection: Connection,
  generation: number,
  known: readonly Piece[],
  batch = -1,
): Promise<Piece[]> {
  const pieces = new Map<string, Piece>();
  const followed = new Set<string>();
  // A change of mode bears on every call of its session.
  const scopes = distinct(known.filter(isMode).map(({ session }) => callLink(session, MODE_KEY).scope));
  const inScopes = slices(scopes).map((slice) =>
    readPieces(connection, sql`generation = ${generation} AND scope IN ${slice}`),
  );
  for (let found = known.concat((await Promise.all(inScopes)).flat().filter(isPart)); found.length > 0; ) {
    const links: Link[] = [];
    for (const piece of found) {
      const id = pieceId(piece);
      if (pieces.has(id)) continue;
      pieces.set(id, piece);
      const modes = isPart(piece) && piece.session !== null ? [callLink(piece.session, MODE_KEY)] : [];
      for (const link of [...linksOf(piece), ...modes]) {
        if (followed.size < followed.add(`${link.scope} ${link.link}`).size) links.push(link);
      }
    }
    found = await piecesUnder(connection, generation, links, sql`batch != ${batch}`);
  }
  return [...pieces.values()];
}
