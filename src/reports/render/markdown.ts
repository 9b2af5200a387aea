import { mapQuoted, printable } from '../../insights/rows/in-words.ts';
import type { Block, Cell } from './blocks.ts';
import type { Outline } from './outline.ts';

/** Also breaks up what GitHub would make a link or a mention of. An underscore within a word means nothing. */
const plain = (text: string) =>
  printable(text).replace(/[\\`*[\]<>|~&#$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, '\\$&');

/** A name that could end its code span or its cell, or that a careless renderer might obey, is escaped instead. */
const code = (name: string) => (/^[^`|<>\\]+$/.test(name) ? `\`${printable(name)}\`` : plain(name));

export const markdownText = (text: string): string => mapQuoted(text, plain, code);

const line = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;
const noted = (main: string, note: string | undefined) => (note ? `${main} (${markdownText(note)})` : main);
const figure = ({ text, note, trend }: Cell) => noted(trend ? `**${plain(text)}**` : plain(text), note);
const item = ({ text, note }: Cell) => markdownText(note ? `${text} ${note}` : text);

function block(of: Block): string[] {
  if (of.kind === 'chart') return [];
  if (of.kind === 'list') return [of.items.map((each) => `- ${item(each)}`).join('\n')];
  if (of.kind !== 'table') return [of.kind === 'quote' ? `> ${plain(of.text)}` : markdownText(of.text)];
  const rows = of.rows.map(({ name, note, cells }) => [noted(code(name), note), ...cells.map(figure)]);
  return [[of.titles, of.titles.map((_, index) => (index === 0 ? '---' : '--:')), ...rows].map(line).join('\n')];
}

export function markdownOf({
  title,
  period,
  notes,
  findings,
  lead,
  headline,
  tiles,
  sections,
  footer,
}: Outline): string {
  const numbered = findings.map(
    ({ text, note = '' }, index) => `${index + 1}. **${markdownText(text)}** ${markdownText(note)}`,
  );
  const paragraphs = [
    `# ${plain(title)}`,
    markdownText([`${period}.`, ...notes].join(' ')),
    lead && `## ${lead}`,
    numbered.join('\n') || markdownText(headline),
    tiles.map((tile) => `${tile.label}: ${figure(tile)}`).join(' · '),
    ...sections.flatMap((section) => [`## ${section.title}`, ...section.blocks.flatMap(block)]),
    '---',
    markdownText(footer),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
