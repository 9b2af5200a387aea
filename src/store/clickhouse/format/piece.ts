import { type NameOf, NO_PRIVATE_TEXT } from '../../../calls/fields.ts';
import type { Origin } from '../../../calls/origin.ts';
import { type AddressedPart, emptyPart, type Part } from '../../../calls/part.ts';
import { textHash } from '../../../calls/text-hash.ts';
import type { Usage } from '../../../calls/usage.ts';
import type { Entry } from '../../../sources/entry.ts';
import { keyOfOrigin, originOfKey } from './origin-columns.ts';

/** What a record gives to one call or to usage, before it is joined. `position` tells the pieces of a record apart. */
export type Piece = {
  readonly time: number;
  readonly fingerprint: number;
  readonly position: number;
  readonly origin: Origin;
  readonly session: string | null;
} & (AddressedPart | { readonly usage: Usage; readonly series: number });

export type PartPiece = Extract<Piece, AddressedPart>;
export type UsagePiece = Exclude<Piece, AddressedPart>;

/** Pieces that may have to be joined share a link. Links of one `scope`, a session or a trace, are stored together. */
export interface Link {
  readonly scope: number;
  readonly link: number;
}

export interface PieceRow extends Partial<Pick<Part, NameOf<{ type: 'text'; isPrivate: true }>>> {
  time: number;
  fingerprint: number;
  position: number;
  origin: string;
  body: string;
}

const TRACE_ID_LENGTH = 32;

export const isPart = (piece: Piece): piece is PartPiece => 'part' in piece;
export const pieceId = ({ time, fingerprint, position }: Piece | PieceRow) => `${time} ${fingerprint} ${position}`;

export function piecesOf({ time, fingerprint, origin, session, parts, usage, series }: Entry): Piece[] {
  const pieces: Piece[] = parts.map((part, position) => ({ time, fingerprint, position, origin, session, ...part }));
  if (usage) pieces.push({ time, fingerprint, position: parts.length, origin, session, usage, series });
  return pieces;
}

/** What usage is joined by: its request, or its cumulative series. Null if it stands alone. */
export function usageGroup({ usage, series }: UsagePiece): string | null {
  return usage.total === null ? usage.request_id : `#${series}`;
}

export function callLink(session: string | null, key: string): Link {
  return { scope: textHash(session ?? key), link: textHash(`${session} ${key}`) };
}

export function linksOf(piece: Piece): Link[] {
  if (!isPart(piece)) {
    const group = usageGroup(piece);
    return group === null ? [] : [callLink(piece.session, `usage ${group}`)];
  }
  const links = piece.key === null ? [] : [callLink(piece.session, piece.key)];
  const span = piece.span ?? piece.parent;
  if (span !== null) links.push({ scope: textHash(span.slice(0, TRACE_ID_LENGTH)), link: textHash(span) });
  return links;
}

/** Each private text has a column of its own, so that retention can clear it. */
export function encodePiece(piece: Piece): PieceRow {
  const { time, fingerprint, position, origin, ...rest } = piece;
  const row = { time, fingerprint, position, origin: keyOfOrigin(origin), ...NO_PRIVATE_TEXT };
  if (!isPart(piece)) return { ...row, body: JSON.stringify(rest) };
  const said: Record<string, unknown> = {};
  for (const name in piece.part) {
    const value = piece.part[name as keyof Part];
    if (value !== null && name !== 'origin') (name in NO_PRIVATE_TEXT ? (row as typeof said) : said)[name] = value;
  }
  return { ...row, body: JSON.stringify({ ...rest, part: said }) };
}

export function decodePiece({ time, fingerprint, position, origin: key, body, ...texts }: PieceRow): Piece {
  const origin = originOfKey(key);
  const piece = { time, fingerprint, position, origin, ...JSON.parse(body) };
  if (piece.part) piece.part = Object.assign(emptyPart('tool', null, time, origin), piece.part, texts);
  return piece;
}
