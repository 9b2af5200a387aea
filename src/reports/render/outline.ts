import { counted, formatCount, formatDuration, formatRate } from '../../insights/rows/in-words.ts';
import { headlineOf } from '../content/findings.ts';
import type { Compared, Report } from '../content/report.ts';
import { named, quoted } from '../quoted.ts';
import { type Cell, local, type Section } from './blocks.ts';
import { SECTIONS } from './sections.ts';

/** A report in words, for HTML, Markdown and Slack to lay out. Every text in it is still to be escaped. */
export interface Outline {
  readonly title: string;
  readonly period: string;
  /** The filters, and whatever else a reader must know before the figures. */
  readonly notes: readonly string[];
  readonly findings: readonly Cell[];
  /** Stands in for the findings where there are none. */
  readonly headline: string;
  readonly tiles: readonly (Cell & { readonly label: string })[];
  readonly sections: readonly Section[];
  readonly footer: string;
}

/** Whole days are named by their first and last. */
function periodInWords({ from, to }: Pick<Report, 'from' | 'to'>): string {
  const isMidnight = (iso: string | null) => iso === null || local(iso).equals(local(iso).startOf('day'));
  const isWholeDays = isMidnight(from) && isMidnight(to);
  const format = isWholeDays ? 'd LLL yyyy' : 'd LLL yyyy, HH:mm';
  const first = from && local(from).toFormat(format);
  const last = to && (isWholeDays && from !== to ? local(to).minus({ days: 1 }) : local(to)).toFormat(format);
  if (!first || !last) return first ? `Since ${first}` : last ? `Up to ${last}` : 'All stored data';
  return first === last ? first : `${first} – ${last}`;
}

/** A total of 0 is a fact only where no prompt's wait is unknown. */
const waited = ({ prompts, prompt_unknown, prompt_wait_ms: { count, total } }: Compared) =>
  formatDuration(count === 0 && prompts + prompt_unknown > 0 ? null : total);

const TILES: readonly [string, (figures: Compared) => string][] = [
  ['Bash calls', ({ calls }) => formatCount(calls)],
  ['People waited', waited],
  ['Blocked', ({ blocked_rate }) => formatRate(blocked_rate)],
  ['Failed', ({ failure_rate }) => formatRate(failure_rate)],
];

export function outlineOf(report: Report): Outline {
  const { total, previous, filters } = report;
  const before = total.previous?.calls ? total.previous : undefined;
  const only = Object.entries(filters).map(
    ([name, values]) => `${named(name)} is ${values.map(quoted).join(' or ') || 'nothing'}`,
  );
  const compared = before && previous ? `Earlier figures (was …) are for ${periodInWords(previous)}. ` : '';
  const leftOut = counted(report.classes_left_out, 'smaller class is', 'smaller classes are');
  return {
    title: named(report.title),
    period: `${periodInWords(report)} (${report.tz})`,
    notes: [
      ...(only.length > 0 ? [`Only where ${only.join(', and ')}.`] : []),
      ...(report.generated ? ['This traffic is generated.'] : []),
      ...report.warnings,
      ...report.gaps.filter(({ code }) => code === 'previous_period_partial').map(({ message }) => message),
    ],
    findings: report.findings.map(({ text, action }) => ({ text, note: action })),
    headline: headlineOf(report),
    tiles: (total.calls > 0 ? TILES : []).map(([label, text]) => ({
      label,
      text: text(total),
      note: before && `was ${text(before)}`,
    })),
    sections: SECTIONS.flatMap((section) => section(report) ?? []),
    footer: `${compared}${report.classes_left_out > 0 ? `${leftOut} only in the totals. ` : ''}A dash means unknown. Made by toolscope.`,
  };
}
