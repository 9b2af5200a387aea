// Mail clients drop SVG and style sheets, so everything is tables with inline styles. Bars are borders, because
// browsers print those and leave backgrounds out.
import { mapQuoted, printable } from '../../insights/rows/in-words.ts';
import type { Block, Cell, Point, Row } from './blocks.ts';

export const COLOURS = {
  ink: '#1b2430',
  quiet: '#5a6573',
  line: '#e3e7ec',
  bar: '#3f6fd1',
  rose: '#b3361f',
  fell: '#1d7044',
};
export const QUIET = `color:${COLOURS.quiet};font-size:12px;line-height:17px`;
export const LAYOUT = 'role="presentation" width="100%" cellpadding="0" cellspacing="0"';
const MONO = 'font-family:ui-monospace,Menlo,Consolas,monospace;font-size:.9em;word-break:break-word';
const CHART_PIXELS = 72;
const MOST_LABELS = 8;

export const escaped = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
const code = (name: string) => `<code style="${MONO}">${escaped(name)}</code>`;
export const htmlText = (text: string): string => mapQuoted(text, escaped, code);
export const quiet = (text: string | undefined): string =>
  text ? `<div style="${QUIET}">${htmlText(text)}</div>` : '';

function figure({ text, note, trend }: Cell): string {
  const marked = trend && `<b style="color:${COLOURS[trend]}">${trend === 'rose' ? '▲' : '▼'} ${escaped(text)}</b>`;
  return (marked ?? escaped(text)) + quiet(note);
}

function bar(share: number): string {
  if (share === 0) return '';
  const percent = Math.max(1, Math.round(share * 100));
  const filled = `<td width="${percent}%" style="border-top:6px solid ${COLOURS.bar};font-size:0;line-height:0"></td>`;
  return `<table ${LAYOUT} style="margin:4px 0 2px"><tr>${filled}${percent < 100 ? '<td></td>' : ''}</tr></table>`;
}

function table(titles: readonly string[], rows: readonly Row[]): string {
  const most = Math.max(...rows.map(({ size }) => size)) || 1;
  const rule = `border-bottom:1px solid ${COLOURS.line}`;
  const head = titles.map((title, index) => {
    const place = index === 0 ? 'align="left"' : 'align="right" width="17%"';
    return `<th scope="col" ${place} style="${QUIET};${rule};padding:4px 0 4px ${index && 10}px;white-space:nowrap">${escaped(title)}</th>`;
  });
  const body = rows.map(({ name, size, note, cells }) => {
    const figures = cells.map(
      (cell) =>
        `<td align="right" valign="top" style="${rule};padding:6px 0 6px 10px;white-space:nowrap">${figure(cell)}</td>`,
    );
    return `<tr><td valign="top" style="${rule};padding:6px 0">${code(name)}${bar(size / most)}${quiet(note)}</td>${figures.join('')}</tr>`;
  });
  return `<table width="100%" cellpadding="0" cellspacing="0" style="margin:10px 0;font-size:14px;line-height:20px"><thead><tr>${head.join('')}</tr></thead><tbody>\n${body.join('\n')}</tbody></table>`;
}

/** With more columns than labels, only the peak is given, in the caption. */
function chart(title: string, points: readonly Point[]): string {
  const peak = points.reduce((most, point) => (point.size > most.size ? point : most));
  const step = points.length <= MOST_LABELS ? 1 : Math.ceil(points.length / 5);
  const small = `${QUIET};font-size:11px;white-space:nowrap`;
  const columns = points.map(({ label, size, text }) => {
    const pixels = Math.ceil((size / peak.size) * CHART_PIXELS);
    const value = step === 1 ? `<div style="${small}">${escaped(text)}</div>` : '';
    return `<td valign="bottom" align="center" title="${escaped(`${label}: ${text}`)}" style="padding:0 ${step === 1 ? 4 : 1}px;border-bottom:1px solid ${COLOURS.quiet}">${value}<div style="border-top:${pixels}px solid ${COLOURS.bar};font-size:0;line-height:0"></div></td>`;
  });
  const labels = points.flatMap(({ label }, index) => {
    const span = Math.min(step, points.length - index);
    const cell = `<td colspan="${span}" align="${step === 1 ? 'center' : 'left'}" style="${small}">${span * 2 > step ? escaped(label) : ''}</td>`;
    return index % step === 0 ? cell : [];
  });
  const caption = step === 1 ? title : `${title}; the peak is ${peak.text} (${peak.label})`;
  return `<div style="margin:14px 0;break-inside:avoid">${quiet(caption)}<table ${LAYOUT} style="table-layout:fixed;margin-top:4px"><tr>${columns.join('\n')}</tr><tr>${labels.join('')}</tr></table></div>`;
}

export function htmlBlock(block: Block): string {
  switch (block.kind) {
    case 'text':
      return `<p style="margin:8px 0">${htmlText(block.text)}</p>`;
    case 'quote':
      return `<blockquote style="margin:8px 0;padding:2px 0 2px 12px;border-left:3px solid ${COLOURS.line};font-size:14px">${escaped(block.text)}</blockquote>`;
    case 'list':
      return block.items
        .map(
          ({ text, note = '' }) =>
            `<p style="margin:8px 0">${htmlText(text)} <span style="color:${COLOURS.quiet}">${htmlText(note)}</span></p>`,
        )
        .join('\n');
    case 'table':
      return table(block.titles, block.rows);
    case 'chart':
      return chart(block.title, block.points);
  }
}
