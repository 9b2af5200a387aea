import { toldRate } from '../../insights/rows/as-told.ts';
import {
  counted,
  formatChange,
  formatCost,
  formatCount,
  formatDuration,
  formatRate,
  named,
  printable,
  requoted,
  UNKNOWN,
} from '../../insights/rows/in-words.ts';
import type { Report } from '../content/report.ts';
import { type Block, cells, local, type Section, table, text } from './blocks.ts';
import { blocks, classes, failuresByClass, firstSeen } from './class-sections.ts';
import { mixupSection } from './mixup-section.ts';
import { hooks, teams, timeAtPrompts, versions } from './time-sections.ts';

function rules({ rules }: Report): Block[] {
  if (!rules?.length) return [];
  const shared = (rules[0]?.notes ?? []).filter(
    (note) => rules.length > 1 && rules.every(({ notes }) => notes.includes(note)),
  );
  const rows = rules.map(({ rule, prompts, lost_ms, approval_rate, notes }) => ({
    name: printable(rule),
    size: lost_ms,
    note: requoted(notes.filter((note) => !shared.includes(note)).join(' ')),
    cells: cells(formatDuration(lost_ms), formatCount(prompts), formatRate(approval_rate)),
  }));
  return [
    text("The most that each allow rule would have saved on top of those above it, replayed on the period's calls."),
    ...table(['Rule', 'Saves', 'Prompts', 'Approved'], rows),
    text(shared.length > 0 && 'For each of them:', ...shared.map(requoted)),
  ];
}

function outcome({ outcome: found }: Report): Block[] {
  if (!found) return [];
  const { adopted, before, predicted, after, still_prompted: still, teams: byTeam, warnings } = found;
  const periods = Object.entries({ before, 'predicted, at best': predicted, since: after }).map(([name, rates]) => ({
    name,
    size: rates.lost_ms_per_100_calls ?? 0,
    cells: cells(rates.prompts_per_100_calls?.toFixed(1) ?? UNKNOWN, formatDuration(rates.lost_ms_per_100_calls)),
  }));
  const rows = byTeam.slice(0, 10).map(({ team, people, prompts, lost_ms }) => ({
    name: named(team),
    size: lost_ms,
    cells: cells(formatCount(people), formatCount(prompts), formatDuration(lost_ms)),
  }));
  return [
    text(`The settings adopted on ${local(adopted).toFormat('d LLL yyyy')}, against the 30 days before.`, ...warnings),
    ...table(['Per 100 calls', 'Prompts', 'Time lost'], periods),
    text(
      still.prompts > 0
        ? `${counted(still.prompts, 'prompt')} since then should not have come: the settings have not arrived, or an ask rule or a hook overrides them. “toolscope advice --outcome” names the people.`
        : after.calls > 0 && 'Nobody is known to have had a prompt since then that the settings should have ended.',
    ),
    ...table(['Team', 'People', 'Prompts', 'Time lost'], rows),
  ];
}

function subagents({ agents }: Report): Block[] {
  if (!agents.some(({ agent }) => agent === 'subagent')) return [];
  const rows = agents.map((row) => ({
    name: row.agent ?? 'unknown',
    size: row.calls,
    cells: cells(formatCount(row.calls), formatRate(toldRate(row.prompt_rate, row)), formatRate(row.failure_rate)),
  }));
  return table(['Agent', 'Calls', 'Prompted', 'Failed'], rows);
}

function risks({ risks: { rows: all, quick_ms, calls_without_text } }: Report): Block[] {
  if (all.length === 0) return [];
  const rows = all.map(({ risk, calls, ran_unasked, quick_approvals, rejected }) => ({
    name: risk,
    size: calls,
    cells: cells(...[calls, ran_unasked, quick_approvals, rejected].map(formatCount)),
  }));
  return [
    text(
      `Calls of any tool. Unasked ones ran with no prompt, and quick ones were approved within ${formatDuration(quick_ms)}.`,
      calls_without_text > 0 &&
        `The risks of ${counted(calls_without_text, 'shell call')} without command text are unknown.`,
    ),
    ...table(['Risk', 'Calls', 'Unasked', 'Quick', 'Refused'], rows),
  ];
}

function failures(report: Report): Block[] {
  const { causes, rows: remedies } = report.failures;
  const known = causes.some(({ failure_cause }) => failure_cause !== null) ? causes : [];
  const rows = known.map(({ failure_cause, kind, calls, took_ms }) => ({
    name: failure_cause ?? 'unknown',
    size: took_ms,
    note: kind === 'check' ? 'A test, lint or build that did its job' : undefined,
    cells: cells(formatCount(calls), formatDuration(took_ms)),
  }));
  return [
    ...failuresByClass(report),
    ...table(['Cause, of any tool', 'Failed', 'Took'], rows),
    ...remedies.slice(0, 3).map(({ remedy, calls }) => text(remedy, `(${counted(calls, 'call')})`)),
  ];
}

function cost({ cost: all }: Report): Block[] {
  if (!all?.cost_usd) return [];
  const before = all.previous?.cost_usd;
  const rows = all.models.slice(0, 5).map(({ model, cost_usd, requests }) => ({
    name: named(model),
    size: cost_usd ?? 0,
    cells: cells(formatCost(cost_usd), formatCount(requests)),
  }));
  return [
    text(
      `Clients estimate ${formatCost(all.cost_usd)}${before ? `, ${formatChange(all.cost_usd, before)} on the ${formatCost(before)} before` : ''}.`,
      all.cost_unknown > 0 && `That leaves out ${counted(all.cost_unknown, 'request')} that came without a cost.`,
    ),
    ...table(['Model', 'Cost', 'Requests'], rows),
  ];
}

/** A section with nothing in it is left out. */
const section = (title: string, blocksOf: (report: Report) => Block[]) => (report: Report) => {
  const shown = blocksOf(report).filter((block) => !('text' in block) || block.text);
  return shown.length > 0 ? { title, blocks: shown } : undefined;
};
const ofBash = (title: string, blocksOf: (report: Report) => Block[]) =>
  section(title, (report) => (report.total.calls > 0 ? blocksOf(report) : []));

export const SECTIONS: readonly ((report: Report) => Section | undefined)[] = [
  section('Where time was lost', timeAtPrompts),
  section('Did it work?', outcome),
  section('Rules to add', rules),
  section('Teams', teams),
  section('Hooks', hooks),
  section('Risks', risks),
  section('What failed', failures),
  section('Client versions', versions),
  section('Cost', cost),
  ofBash('What ran', classes),
  ofBash('What was blocked', blocks),
  ofBash('Classes seen for the first time', firstSeen),
  ofBash('Subagents', subagents),
  mixupSection,
  section('Gaps in the data', ({ gaps }) =>
    gaps.length > 0 ? [{ kind: 'list', items: gaps.map(({ message, fix }) => ({ text: message, note: fix })) }] : [],
  ),
];
