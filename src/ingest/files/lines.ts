const [RETURN, LINE_FEED] = [0x0d, 0x0a];

/**
 * The lines of a stream as bytes, a chunk's worth at a time. One of over `most` bytes is null. This is not `readline`,
 * which holds a line of any length, and in some versions ends one at U+2028.
 */
export async function* linesOf(chunks: AsyncIterable<Buffer>, most: number): AsyncGenerator<(Buffer | null)[]> {
  let begun: Buffer[] = [];
  let size = 0;
  let ending: number | undefined;
  const take = (last: Buffer) => {
    const line = size + last.length > most ? null : size > 0 ? Buffer.concat([...begun, last]) : last;
    [begun, size] = [[], 0];
    return line;
  };
  for await (const chunk of chunks) {
    ending ??= [LINE_FEED, RETURN].find((byte) => chunk.includes(byte));
    const lines: (Buffer | null)[] = [];
    let start = 0;
    for (let end = chunk.indexOf(ending ?? LINE_FEED); end >= 0; end = chunk.indexOf(ending ?? LINE_FEED, start)) {
      lines.push(take(chunk.subarray(start, end)));
      start = end + 1;
    }
    size += chunk.length - start;
    if (size <= most) begun.push(chunk.subarray(start));
    yield lines;
  }
  yield [take(Buffer.alloc(0))];
}
