import { visit } from 'jsonc-parser';
import { jsonToWire } from '../../otlp/json/json-to-wire.ts';
import { outline, parseJson } from '../../otlp/json/parse-json.ts';
import { LIMITS } from '../../otlp/limits.ts';
import { REQUESTS } from '../../otlp/protobuf/schema.ts';
import { SIGNALS } from '../../otlp/records.ts';
import { Refusal } from '../../otlp/refusal.ts';
import type { Rejections } from '../../otlp/rejections.ts';
import { type FilePiece, TOO_LARGE } from './file-piece.ts';
import { linesOf } from './lines.ts';

const REQUEST_START = /^\s*\{\s*"resource_?(?:spans|logs|metrics)"/i;
const NOT_JSON = 'not valid JSON';

/** A request, or a list of them, is one line, or is printed over several and ends where its brackets close. */
export async function* readJsonFile(chunks: AsyncIterable<Buffer>): AsyncGenerator<FilePiece> {
  let open: { first: number; lines: string[]; size: number; depth: number } | undefined;
  let number = 0;
  for await (const line of textLines(chunks)) {
    number++;
    if (open && REQUEST_START.test(line) && !open.lines[0]?.trimStart().startsWith('[')) {
      yield* printedPieces(open);
      open = undefined;
    }
    if (!open) {
      if (line.trim() === '') continue;
      const pieces = jsonPieces(`line ${number}`, Buffer.from(line));
      if (!isNotJson(pieces) || !/^\s*[{[]/.test(line)) {
        yield* pieces;
        continue;
      }
    }
    open ??= { first: number, lines: [], size: 0, depth: 0 };
    open.lines.push(line);
    open.size += line.length + 1;
    open.depth += outline(Buffer.from(line)).depth;
    if (open.size > LIMITS.bodyBytes) throw new Refusal('too_large', `line ${open.first}: ${TOO_LARGE}`);
    if (open.depth > 0) continue;
    yield* printedPieces(open);
    open = undefined;
  }
  if (open) yield* printedPieces(open);
}

async function* textLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  for await (const lines of linesOf(chunks, LIMITS.bodyBytes)) {
    for (const line of lines) {
      if (line === null) throw new Refusal('too_large', TOO_LARGE);
      yield new TextDecoder().decode(line);
    }
  }
}

const isNotJson = ([piece]: FilePiece[]) => piece && 'problem' in piece && piece.problem === NOT_JSON;

function printedPieces({ first, lines }: { first: number; lines: string[] }): FilePiece[] {
  const text = lines.join('\n').trimEnd();
  const pieces = jsonPieces(`lines ${first} to ${first + lines.length - 1}`, Buffer.from(text));
  return isNotJson(pieces) ? [{ place: `line ${first + faultyLine(text)}`, problem: NOT_JSON }] : pieces;
}

/** Counts from 0. `JSON.parse` does not always say where it stopped. */
function faultyLine(text: string): number {
  let found = 0;
  const onError = (_error: unknown, _offset: number, _length: number, line: number) => {
    found = line;
    throw new SyntaxError();
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // Either the first fault, or nesting too deep to walk.
  }
  return found;
}

export function jsonPieces(place: string, text: Buffer): FilePiece[] {
  try {
    if (text.length > LIMITS.bodyBytes) return [{ place, problem: TOO_LARGE }];
    const requests = [parseJson(text)].flat();
    if (requests.length > LIMITS.recordsPerRequest) return [{ place, problem: 'the list has too many requests' }];
    return requests.flatMap((json) => requestPieces(place, json));
  } catch (error) {
    if (error instanceof Refusal) return [{ place, problem: error.message.replace(/^the body is /, '') }];
    throw error;
  }
}

function requestPieces(place: string, json: unknown): FilePiece[] {
  const keys = typeof json === 'object' && json !== null ? Object.keys(json) : undefined;
  if (keys?.includes('toolscope')) return [{ place, state: (json as { toolscope: unknown }).toolscope }];
  const signals = SIGNALS.filter((signal) => keys?.some((key) => REQUESTS[signal].byName.has(key)));
  if (signals.length === 0 && keys?.length !== 0) {
    return [{ place, problem: 'has none of resourceSpans, resourceLogs, resourceMetrics' }];
  }
  return signals.map((signal) => {
    const rejections: Rejections = new Map();
    return { place, signal, request: jsonToWire(signal, json, rejections), rejections };
  });
}
