/** No record's offset is this large. */
const REMOVED = -1;

/**
 * The records of one minute, each as two 32-bit words: the low bits of its fingerprint; and the 16 high bits, with
 * its milliseconds from the start above them. They stay in the order in which they were added.
 */
export class RecordSet {
  #words = new Int32Array(32);
  /** An open-addressed table, at most half full, of where each record ends in `#words`. */
  #slots = new Int32Array(32);
  #length = 0;

  get size(): number {
    return this.#length / 2;
  }

  /** False if it was there already. */
  add(offset: number, fingerprint: number): boolean {
    return this.#put(fingerprint | 0, highWord(offset, fingerprint));
  }

  remove(offset: number, fingerprint: number): void {
    const end = this.#slots[this.#slotOf(fingerprint | 0, highWord(offset, fingerprint))] as number;
    if (end > 0) this.#words[end - 1] = REMOVED;
  }

  /** Adds what `bytesFrom` gave. */
  read(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; at += 8) {
      this.#put(bytes.readInt32LE(at), bytes.readInt32LE(at + 4));
    }
  }

  /** The records that were added after the first `count`, without those that were removed. */
  bytesFrom(count: number): Buffer {
    const bytes = Buffer.allocUnsafe(4 * this.#length - 8 * count);
    let end = 0;
    for (let at = 2 * count; at < this.#length; at += 2) {
      const high = this.#words[at + 1] as number;
      if (high !== REMOVED) end = bytes.writeInt32LE(high, bytes.writeInt32LE(this.#words[at] as number, end));
    }
    return bytes.subarray(0, end);
  }

  #put(low: number, high: number): boolean {
    if (this.#length === this.#words.length) this.#grow();
    const slot = this.#slotOf(low, high);
    if (this.#slots[slot] !== 0) return false;
    this.#words[this.#length++] = low;
    this.#words[this.#length++] = high;
    this.#slots[slot] = this.#length;
    return true;
  }

  /** The slot that holds the record, or the free one where it belongs. */
  #slotOf(low: number, high: number): number {
    const mask = this.#slots.length - 1;
    for (let slot = (low + (high >>> 16) * 7919) & mask; ; slot = (slot + 1) & mask) {
      const end = this.#slots[slot] as number;
      if (end === 0 || (this.#words[end - 2] === low && this.#words[end - 1] === high)) return slot;
    }
  }

  #grow(): void {
    const words = this.#words;
    this.#words = new Int32Array(4 * words.length);
    this.#words.set(words);
    this.#slots = new Int32Array(this.#words.length);
    for (let at = 0; at < words.length; at += 2)
      this.#slots[this.#slotOf(words[at] as number, words[at + 1] as number)] = at + 2;
  }
}

const highWord = (offset: number, fingerprint: number) => (offset << 16) | Math.floor(fingerprint / 2 ** 32);
