import { LIMITS } from '../limits.ts';
import { Refusal } from '../refusal.ts';

/** `JSON.parse` rounds integers past 2^53, so those that are 64-bit fields are quoted first. */
const LONG_NUMBER = /((?:UnixNano|intValue|asInt|unix_nano|int_value|as_int)"\s{0,8}:\s{0,8})(-?\d{16,20})(?=[\s,}])/g;
const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET, END_BRACE, END_BRACKET] = Buffer.from('"\\,{[}]');
const PIECE_BYTES = 64 * 1024;
/** What stands before the list is repeated in every piece. */
const LONGEST_HEAD = 256;
const PIECE_END = Buffer.from(']}');

/** Throws a `Refusal`. */
export function parseJson(body: Buffer): unknown {
  if (body.length > LIMITS.jsonValues) outline(body);
  return parseWithinLimit(body);
}

function parseWithinLimit(body: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body).replace(LONG_NUMBER, '$1"$2"'));
  } catch {
    throw new Refusal('undecodable', 'the body is not valid JSON');
  }
}

/**
 * A request as several, each with some of its resources. Parsed whole, a Collector's batch would take several times
 * its size in memory. Throws a `Refusal`.
 */
export function* parseInPieces(body: Buffer): Generator<unknown> {
  const { listStart, cuts } = outline(body);
  const head = body.subarray(0, listStart);
  let start = listStart;
  for (const cut of cuts) {
    yield parseWithinLimit(Buffer.concat([head, body.subarray(start, cut), PIECE_END]));
    start = cut + 1;
  }
  yield parseWithinLimit(cuts.length === 0 ? body : Buffer.concat([head, body.subarray(start)]));
}

/**
 * Checks the limit on values, and counts the brackets left open. If the first member of the body is a list, finds commas
 * at which it can be cut.
 */
export function outline(body: Buffer): { listStart: number; cuts: number[]; depth: number } {
  const cuts: number[] = [];
  let listStart = 0;
  let nextCut = Number.POSITIVE_INFINITY;
  let lastComma = 0;
  let values = 0;
  let depth = 0;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === QUOTE) {
      for (at++; at < body.length && body[at] !== QUOTE; at++) if (body[at] === BACKSLASH) at++;
    } else if (byte === BRACE || byte === BRACKET) {
      // Only a comma that an item follows, so that a trailing one stays a fault.
      if (++depth === 3 && lastComma >= nextCut) {
        cuts.push(lastComma);
        nextCut = lastComma + PIECE_BYTES;
      }
      if (++values === 2 && byte === BRACKET && at < LONGEST_HEAD) {
        listStart = at + 1;
        nextCut = at + PIECE_BYTES;
      }
    } else if (byte === END_BRACE || byte === END_BRACKET) {
      if (--depth < 2) nextCut = Number.POSITIVE_INFINITY;
    } else if (byte === COMMA) {
      values++;
      if (depth === 2) lastComma = at;
    }
  }
  if (values <= LIMITS.jsonValues) return { listStart, cuts, depth };
  throw new Refusal('too_large', `the JSON has more than ${LIMITS.jsonValues} objects, arrays and commas`);
}
