import type { Rendering } from '../../insights/asking/question.ts';
import type { Format } from '../choices.ts';
import type { Report } from '../content/report.ts';
import { csvOf } from './csv.ts';
import { CONTENT_POLICY, htmlOf } from './html.ts';
import { markdownOf } from './markdown.ts';
import { outlineOf } from './outline.ts';

const typed = (type: string) => ({ 'content-type': `${type}; charset=utf-8` });

export const RENDERINGS = {
  html: {
    headers: { ...typed('text/html'), 'content-security-policy': CONTENT_POLICY },
    render: (report) => htmlOf(outlineOf(report)),
  },
  markdown: { headers: typed('text/markdown'), render: (report) => markdownOf(outlineOf(report)) },
  csv: { headers: typed('text/csv'), render: csvOf },
} satisfies Record<string, Rendering<Report>>;

export const rendered = (report: Report, format: Format): string =>
  format === 'json' ? `${JSON.stringify(report, null, 2)}\n` : RENDERINGS[format].render(report);
