import { WireWriter } from './wire-writer.ts';

export interface SourceBytes {
  readonly resourceBytes: Uint8Array;
  readonly scopeBytes: Uint8Array;
}

/** Puts encoded records of one signal back into a request. Two requests laid end to end are again a request. */
export class RequestBuilder {
  readonly #writer: WireWriter;
  #source: SourceBytes | undefined;
  #open: number[] = [];

  constructor(room: number | Buffer = 4096) {
    this.#writer = new WireWriter(room);
  }

  get length(): number {
    return this.#writer.length;
  }

  add(source: SourceBytes, record: Uint8Array): void {
    const writer = this.#writer;
    if (source !== this.#source) {
      this.#close();
      const resourceStart = writer.open(1);
      const scopeStart = writer.bytes(1, source.resourceBytes).open(2);
      writer.bytes(1, source.scopeBytes);
      this.#open = [scopeStart, resourceStart];
      this.#source = source;
    }
    writer.bytes(2, record);
  }

  finish(): Buffer {
    this.#close();
    return this.#writer.finish();
  }

  #close(): void {
    for (const start of this.#open) this.#writer.close(start);
    this.#open = [];
    this.#source = undefined;
  }
}
