import { sql } from 'kysely';
import { compareParts } from '../../../calls/part.ts';
import { isSdkPart } from '../../../calls/sdk/join-sdk-parts.ts';
import { SEALED_SDK_CALL } from '../../own-documents.ts';
import { slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { isPart, linksOf, type PartPiece, type Piece } from '../format/piece.ts';
import { piecesUnder } from './linked-pieces.ts';

const isSighting = (piece: Piece): piece is PartPiece => isPart(piece) && isSdkPart(piece.part);

/**
 * Each request of the Claude SDK repeats its history, and only the earliest sighting of a part counts. This leaves out
 * the later ones, which would make a conversation's pieces grow with the square of its length, and those of calls
 * that retention has sealed.
 */
export async function firstSightings(connection: Connection, generation: number, pieces: Piece[]): Promise<Piece[]> {
  const sightings = pieces.filter(isSighting);
  if (sightings.length === 0) return pieces;
  const nameOf = ({ session, key, part }: PartPiece) => JSON.stringify([session, key, part.kind]);
  const first = new Map<string, PartPiece>();
  const see = (piece: PartPiece) => {
    const known = first.get(nameOf(piece));
    if (!known || compareParts(piece.part, known.part) < 0) first.set(nameOf(piece), piece);
  };
  // Ours go first and win a tie, so that a record whose first writer died half way is derived again.
  for (const piece of sightings) see(piece);
  const stored = await piecesUnder(connection, generation, [...first.values()].flatMap(linksOf));
  for (const piece of stored.filter(isSighting)) see(piece);
  const idOf = ({ session, key }: PartPiece) => SEALED_SDK_CALL.idOf(session, key ?? '');
  const sealed = new Set<string>();
  for (const ids of slices([...first.values()].map(idOf))) {
    const found = sql`SELECT id FROM documents WHERE kind = ${SEALED_SDK_CALL.kind} AND id IN ${ids}`;
    for (const { id } of await connection.rows<{ id: string }>(found)) sealed.add(id);
  }
  return pieces.filter(
    (piece) => !isSighting(piece) || (first.get(nameOf(piece)) === piece && !sealed.has(idOf(piece))),
  );
}
