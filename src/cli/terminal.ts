import { createInterface } from 'node:readline';
import { printable } from '../insights/rows/in-words.ts';

export { printable };

export interface Column {
  readonly title: string;
  readonly align?: 'right';
}

/** Lines of aligned cells, under their titles. */
export function table(columns: readonly Column[], rows: readonly (readonly string[])[]): string {
  const lines = [columns.map(({ title }) => title), ...rows].map((cells) => cells.map(printable));
  const widths = columns.map((_, index) => lines.reduce((most, cells) => Math.max(most, cells[index]?.length ?? 0), 0));
  const pad = (cell: string, index: number) =>
    columns[index]?.align ? cell.padStart(widths[index] ?? 0) : cell.padEnd(widths[index] ?? 0);
  return lines.map((cells) => cells.map(pad).join('  ').trimEnd()).join('\n');
}

/** A share of `width` cells, in eighths. Anything above 0 shows. */
export function bar(share: number, width: number): string {
  const eighths = Math.ceil(share * width * 8) || 0;
  return '█'.repeat(Math.floor(eighths / 8)) + ' ▏▎▍▌▋▊▉'.charAt(eighths % 8).trim();
}

/** Shows on standard error how far a long job is: in place on a terminal, and now and then elsewhere. */
export function progress() {
  const { isTTY } = process.stderr;
  let shown = performance.now();
  return {
    show(text: string): void {
      if (performance.now() - shown < (isTTY ? 100 : 2000)) return;
      shown = performance.now();
      process.stderr.write(isTTY ? `\r${printable(text)}\x1b[K` : `${printable(text)}\n`);
    },
    clear(): void {
      if (isTTY) process.stderr.write('\r\x1b[K');
    },
  };
}

export interface Section {
  /** A leading `>` aligns the column to the right. */
  readonly titles: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

/** Tables with a blank line between them. One without rows is left out. */
export function sections(...all: Section[]): string {
  const columnOf = (title: string): Column =>
    title.startsWith('>') ? { title: title.slice(1), align: 'right' } : { title };
  return all.flatMap(({ titles, rows }) => (rows.length > 0 ? table(titles.map(columnOf), rows) : [])).join('\n\n');
}

export function cut(text: string, length = 70): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

export async function agrees(): Promise<boolean> {
  process.stdout.write('Go ahead? [y/N] ');
  const lines = createInterface({ input: process.stdin });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) process.stdout.write('\n');
  return /^y(es)?$/i.test(value.trim());
}

const quoted = (word: string) => (/^[\w./:=@+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
/** A command of ours, as it can be pasted into a shell. */
export const commandOf = (...words: string[]) => printable(['toolscope', ...words].map(quoted).join(' '));
