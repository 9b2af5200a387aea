import { ratio } from '../../calls/measures.ts';
import { gapInWords } from '../../insights/comparing/versions.ts';
import { counted, formatChange, formatCount, formatDuration, formatRate, named } from '../../insights/rows/in-words.ts';
import { largest } from '../content/findings.ts';
import type { Compared, Report } from '../content/report.ts';
import { type Block, cells, chart, table, text } from './blocks.ts';

const ROWS = 5;
const TEAM_ROWS = 20;

/** Those that cost most time, against the period before. */
function costliest<Row extends Compared>(title: string, rows: readonly Row[], nameOf: (row: Row) => string | null) {
  const shown = largest(rows, ({ lost_ms }) => lost_ms)
    .slice(0, ROWS)
    .map((row) => {
      const before = row.previous?.prompts ? row.previous.lost_ms : null;
      const lost = {
        text: formatDuration(row.lost_ms),
        note: before === null ? undefined : `was ${formatDuration(before)}`,
      };
      return {
        name: named(nameOf(row)),
        size: row.lost_ms ?? 0,
        cells: [lost, ...cells(formatCount(row.prompts), formatRate(row.approval_rate))],
      };
    });
  return table([title, 'Time lost', 'Prompts', 'Approved'], shown);
}

export function timeAtPrompts(report: Report): Block[] {
  const { total, all_tools: all, tools } = report;
  if (all.prompts === 0) return [];
  const [lost, spread] = [all.lost_ms, all.prompt_wait_ms];
  const hasOthers = all.prompts > total.prompts;
  const ofBash = lost ? ratio(total.lost_ms ?? 0, lost) : null;
  const prompts = counted(all.prompts, hasOthers ? 'prompt' : 'Bash prompt');
  return [
    text(
      lost === null ? `The time lost at ${prompts} is unknown.` : `People lost ${formatDuration(lost)} at ${prompts}.`,
      hasOthers && ofBash !== null && `${formatRate(ofBash)} of that time was at Bash prompts.`,
      Boolean(all.away_prompts) &&
        `${counted(all.away_prompts ?? 0, 'prompt was', 'prompts were')} left open, the longest for ${formatDuration(spread.max)}; the time that people were away is not counted.`,
      spread.count > 0 &&
        `Half of the prompts were answered in ${formatDuration(spread.p50)}, and 95% in ${formatDuration(spread.p95)}.`,
    ),
    ...(hasOthers ? costliest('Tool', tools, (row) => row.tool_name) : []),
    ...chart(
      'Time lost at Bash prompts',
      report,
      ({ lost_ms }) => lost_ms,
      (ms) => (ms === 0 ? '0' : formatDuration(ms)),
    ),
    ...costliest('Bash class', report.classes, (row) => row.bash_command_class),
  ];
}

export function teams({ teams: all, is_comparable }: Report): Block[] {
  const active = all.filter(({ calls }) => calls > 0);
  if (active.length === 0) return [];
  const rows = active.slice(0, TEAM_ROWS).map((row) => {
    const before = (row.is_comparable && row.previous?.lost_ms_per_person) || null;
    const change = {
      text: formatChange(row.lost_ms_per_person, before),
      note: before ? `was ${formatDuration(before)}` : undefined,
    };
    return {
      name: named(row.team),
      size: row.lost_ms ?? 0,
      cells: [
        ...cells(formatCount(row.people), formatDuration(row.lost_ms), formatDuration(row.lost_ms_per_person)),
        ...(is_comparable ? [change] : []),
      ],
    };
  });
  return [
    text('At prompts of any tool, over the people who made a call.', is_comparable && 'The trend is per person.'),
    ...table(['Team', 'People', 'Time lost', 'Per person', ...(is_comparable ? ['Trend'] : [])], rows),
    text(active.length > TEAM_ROWS && `These ${TEAM_ROWS} teams lost most; “toolscope teams” lists all.`),
  ];
}

/** Hooks matter from a tenth of the time lost at prompts. */
export function hooks({ hooks: runs, all_tools }: Report): Block[] {
  const [took, lost] = [runs?.total.duration_ms.total ?? 0, all_tools.lost_ms];
  if (!runs || took < Math.max(1000, (lost ?? 0) / 10)) return [];
  const rows = runs.rows.slice(0, ROWS).map(({ hook_name, runs: count, blocked, failed, duration_ms }) => ({
    name: named(hook_name),
    size: duration_ms.total,
    note: [blocked && `${formatCount(blocked)} blocked`, failed && `${formatCount(failed)} failed`]
      .filter(Boolean)
      .join(', '),
    cells: cells(formatDuration(duration_ms.total), formatCount(count), formatDuration(duration_ms.p95)),
  }));
  return [
    text(
      `Hooks took ${formatDuration(took)} over ${runs.is_cut ? 'the latest ' : ''}${counted(runs.total.runs, 'run')}.`,
      lost !== null && `That is on top of the ${formatDuration(lost)} lost at prompts of any tool.`,
    ),
    ...table(['Hook', 'Took', 'Runs', 'p95'], rows),
  ];
}

export const versions = (report: Report): Block[] => report.versions.slice(0, ROWS).map((gap) => text(gapInWords(gap)));
