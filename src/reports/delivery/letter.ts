import { printable, shortened } from '../../insights/rows/in-words.ts';
import type { Report } from '../content/report.ts';
import type { Notice, Run } from '../documents.ts';
import { markdownText } from '../render/markdown.ts';
import { outlineOf } from '../render/outline.ts';
import { rendered } from '../render/renderings.ts';

/** A report or an alert, in the forms that destinations choose from. */
export interface Letter {
  readonly type: 'report' | 'alert.firing' | 'alert.resolved';
  readonly time: string;
  /** Both are one line. A subject may also have the news. */
  readonly heading: string;
  readonly subject: string;
  /** For chat: unescaped, each short. */
  readonly paragraphs: readonly string[];
  readonly link?: string | undefined;
  readonly text: string;
  readonly html?: string;
  /** For a folder; those marked are also attached to mail. */
  readonly files: readonly { name: string; content: string; isAttached: boolean }[];
  readonly data: object;
}

export interface Attempt {
  readonly id: string;
  readonly now: number;
  readonly signal: AbortSignal;
}

/** Rejects with an Undelivered. May resolve with a remark, if the letter reached only some. */
export type Send = (letter: Letter, attempt: Attempt) => Promise<string | undefined>;

/** Its message is stored and shown, so it never holds a secret, an address or a server's own text. */
export class Undelivered extends Error {
  readonly retryAfterMs: number;
  /** Whether another attempt would fail the same way. */
  readonly isPermanent: boolean;

  constructor(message: string, { retryAfterMs = 0, isPermanent = false } = {}) {
    super(message);
    this.retryAfterMs = retryAfterMs;
    this.isPermanent = isPermanent;
  }
}

const EXTENSIONS = { html: 'html', markdown: 'md', csv: 'csv', json: 'json' };
const MOST_LISTED = 10;

export function reportLetter({ deliveries: _, ...run }: Run, report: Report, url: string | undefined): Letter {
  const { title, period, notes, findings, headline, tiles } = outlineOf(report);
  const numbered = findings.map(({ text, note }, index) => `${index + 1}. ${text}\n${note}`);
  const totals = tiles.map(({ label, text, note }) => `${label}: ${text}${note ? ` (${note})` : ''}`).join(' · ');
  const texts = run.formats.map((format) => [format, rendered(report, format)] as const);
  return {
    type: 'report',
    time: run.time,
    heading: `${title}, ${period}`,
    subject: `${title}, ${period}`,
    paragraphs: [notes.join(' '), ...(numbered.length > 0 ? numbered : [headline]), totals].filter(Boolean),
    link: url && `${url}/api/v1/reports/${run.id}?format=html`,
    text: rendered(report, 'markdown'),
    html: rendered(report, 'html'),
    files: texts.map(([format, content]) => ({
      name: `${run.id}.${EXTENSIONS[format]}`,
      content,
      isAttached: format !== 'html',
    })),
    data: { ...run, report, rendered: Object.fromEntries(texts.filter(([format]) => format !== 'json')) },
  };
}

export function alertLetter({ deliveries: _, ...notice }: Notice, url: string | undefined): Letter {
  const { id, alert, state, time, condition, readings, calls_path = '' } = notice;
  const link = url && url + calls_path;
  const heading = `${state === 'firing' ? 'Firing' : 'Resolved'}: ${alert}`;
  const more = readings.length > MOST_LISTED ? [`And ${readings.length - MOST_LISTED} more.`] : [];
  const paragraphs = [
    ...readings.slice(0, MOST_LISTED).map(({ message }) => message),
    ...more,
    `The rule: ${condition}`,
  ];
  return {
    type: `alert.${state}`,
    time,
    heading,
    paragraphs,
    link,
    data: { ...notice, ...(link && { link }) },
    subject: shortened(
      printable(readings.length === 1 ? `${heading}. ${paragraphs[0]}` : `${heading} (${readings.length})`),
      150,
    ),
    text: `${[heading, ...paragraphs, ...(link ? [link] : [])].join('\n\n')}\n`,
    files: [
      {
        name: `${id}.md`,
        content: `# ${[heading, ...paragraphs].map(markdownText).join('\n\n')}\n${link ? `\n<${link}>\n` : ''}`,
        isAttached: false,
      },
      { name: `${id}.json`, content: `${JSON.stringify(notice, null, 2)}\n`, isAttached: false },
    ],
  };
}
