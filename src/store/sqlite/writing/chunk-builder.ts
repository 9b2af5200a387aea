import { RequestBuilder, type SourceBytes } from '../../../otlp/protobuf/request-builder.ts';
import type { Signal } from '../../../otlp/records.ts';
import type { Entry } from '../../../sources/entry.ts';
import { CHUNK_BYTES, compress } from '../format/chunk-packing.ts';

/** Sources that read the same but differ in their bytes are looked for only this far back. */
const MOST_ALIKE = 8;

/** An OTLP request with records of one name. */
export interface NewChunk {
  readonly signal: Signal;
  readonly name: string;
  /** For each record, in order, the number of its entry. */
  readonly entries: readonly number[];
  /** Whether the body is compressed. Small ones wait for others of their name. */
  readonly isPacked: boolean;
  readonly body: Uint8Array<ArrayBuffer>;
}

/** For each record: its entry, and where it lies. Views of the records would keep the garbage collector busy. */
interface Run {
  readonly entries: number[];
  readonly buffers: ArrayBufferLike[];
  readonly ranges: number[];
}

interface Named {
  readonly signal: Signal;
  readonly name: string;
  readonly bySource: Map<SourceBytes, Run>;
}

/** Sorts the records of a write by name, and within a name by source, which is then written once for all of them. */
export class ChunkBuilder {
  readonly #byName: Record<Signal, Map<string, Named>> = { traces: new Map(), logs: new Map(), metrics: new Map() };
  readonly #sources = new Map<string, SourceBytes[]>();
  #last: { given: SourceBytes; shared: SourceBytes } | undefined;

  add(entry: Entry, number: number): void {
    const { signal, name, bytes } = entry;
    let named = this.#byName[signal].get(name);
    if (!named) {
      named = { signal, name, bySource: new Map() };
      this.#byName[signal].set(name, named);
    }
    const source = this.#shared(entry);
    let run = named.bySource.get(source);
    if (!run) {
      run = { entries: [], buffers: [], ranges: [] };
      named.bySource.set(source, run);
    }
    run.entries.push(number);
    run.buffers.push(bytes.buffer);
    run.ranges.push(bytes.byteOffset, bytes.length);
  }

  chunks(): NewChunk[] {
    return Object.values(this.#byName).flatMap((byName) => [...byName.values()].flatMap(chunksOf));
  }

  /** One object for all sources with the same bytes. */
  #shared({ source: given, origin }: Entry): SourceBytes {
    if (this.#last?.given === given) return this.#last.shared;
    const alike = this.#sources.get(origin.resource) ?? [];
    let shared = alike.find(
      ({ resourceBytes, scopeBytes }) =>
        Buffer.compare(scopeBytes, given.scopeBytes) === 0 && Buffer.compare(resourceBytes, given.resourceBytes) === 0,
    );
    if (!shared) {
      shared = { resourceBytes: given.resourceBytes, scopeBytes: given.scopeBytes };
      this.#sources.set(origin.resource, [shared, ...alike].slice(0, MOST_ALIKE));
    }
    this.#last = { given, shared };
    return shared;
  }
}

/** Every chunk is put together here, and then compressed or copied. */
const workbench = Buffer.allocUnsafeSlow(3 * CHUNK_BYTES);

function chunksOf({ signal, name, bySource }: Named): NewChunk[] {
  const chunks: NewChunk[] = [];
  let builder = new RequestBuilder(workbench);
  let entries: number[] = [];
  const cut = () => {
    const request = builder.finish();
    const isPacked = request.length >= CHUNK_BYTES / 2;
    chunks.push({ signal, name, entries, isPacked, body: new Uint8Array(isPacked ? compress(request) : request) });
    builder = new RequestBuilder(workbench);
    entries = [];
  };
  for (const [source, run] of bySource) {
    for (let index = 0; index < run.entries.length; index++) {
      builder.add(
        source,
        new Uint8Array(run.buffers[index] as ArrayBuffer, run.ranges[2 * index], run.ranges[2 * index + 1]),
      );
      entries.push(run.entries[index] as number);
      if (builder.length >= 2 * CHUNK_BYTES) cut();
    }
  }
  if (entries.length > 0) cut();
  return chunks;
}
