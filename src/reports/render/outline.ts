import { toldRate } from '../../insights/rows/as-told.ts';
import { counted, formatCount, formatDuration, formatRate, named, quoted } from '../../insights/rows/in-words.ts';
import { headlineOf } from '../content/findings.ts';
import type { Compared, Report } from '../content/report.ts';
import { type Cell, local, type Section } from './blocks.ts';
import { SECTIONS } from './sections.ts';

/** A report in words, for HTML, Markdown and Slack to lay out. Every text in it is still to be escaped. */
export interface Outline {
  readonly title: string;
  readonly period: string;
  /** The filters, and whatever else a reader must know before the figures. */
  readonly notes: readonly string[];
  /** The things most worth doing, under the heading `lead`; where there are none, the other findings. */
  readonly findings: readonly Cell[];
  readonly lead: string | undefined;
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

const TILES: readonly [string, 'total' | 'all_tools', (figures: Compared) => string][] = [
  ['Time lost, all tools', 'all_tools', (figures) => formatDuration(figures.lost_ms)],
  ['Bash calls', 'total', ({ calls }) => formatCount(calls)],
  ['Bash blocked', 'total', (figures) => formatRate(toldRate(figures.blocked_rate, figures))],
  ['Bash failed', 'total', ({ failure_rate }) => formatRate(failure_rate)],
];

/** A stored report of release 0.1 lacks these parts. Its times are sums of waits, and are shown so. */
function completed(report: Report): Report {
  if (report.all_tools) return report;
  const lost = <Row extends Compared>(row: Row): Row => ({
    ...row,
    lost_ms: row.prompt_wait_ms.count === 0 && row.prompts + row.prompt_unknown > 0 ? null : row.prompt_wait_ms.total,
    ...(row.previous && { previous: lost(row.previous) }),
  });
  return {
    ...report,
    total: lost(report.total),
    all_tools: lost(report.total),
    classes: report.classes.map(lost),
    series: report.series.map((bucket) => ({ ...bucket, lost_ms: bucket.prompt_wait_ms })),
    changes: [],
    teams: [],
    versions: [],
    priorities: 0,
    rules: report.rules?.map((rule) => ({ ...rule, lost_ms: rule.wait_ms })) ?? null,
    risks: { quick_ms: 0, calls_without_text: 0, rows: [] },
    failures: { causes: [], rows: [] },
    warnings: [
      ...report.warnings,
      'Release 0.1 made this report: its time lost is the sum of the waits at Bash prompts.',
    ],
  };
}

export function outlineOf(stored: Report): Outline {
  const report = completed(stored);
  const { total, previous, filters } = report;
  const before = total.previous?.calls ? total.previous : undefined;
  const only = Object.entries(filters).map(
    ([name, values]) => `${named(name)} is ${values.map(quoted).join(' or ') || 'nothing'}`,
  );
  const compared = before && previous ? `Earlier figures (was …) are for ${periodInWords(previous)}. ` : '';
  const also = report.findings.map(({ text, action }) => ({ text, note: action }));
  const findings = also.splice(0, report.priorities || also.length);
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
    findings,
    lead: report.priorities > 0 ? 'Most worth doing' : undefined,
    headline: headlineOf(report),
    tiles: (total.calls > 0 ? TILES : []).map(([label, of, text]) => ({
      label,
      text: text(report[of]),
      note: before && report[of].previous && `was ${text(report[of].previous)}`,
    })),
    sections: [
      ...(also.length > 0 ? [{ title: 'Also found', blocks: [{ kind: 'list', items: also } as const] }] : []),
      ...SECTIONS.flatMap((section) => section(report) ?? []),
    ],
    footer: `${compared}${report.classes_left_out > 0 ? `${leftOut} only in the totals. ` : ''}A dash means unknown. Made by toolscope.`,
  };
}
