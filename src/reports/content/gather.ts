import { type Dimension, USAGE_DIMENSIONS } from '../../calls/dimensions.ts';
import { unlessForbidden } from '../../insights/asking/limits.ts';
import type { Asked } from '../../insights/asking/question.ts';
import { isDimension, ofBash, where } from '../../insights/asking/selection.ts';
import { hasNoEnd, periodBefore } from '../../insights/asking/time-range.ts';
import { bashClasses } from '../../insights/bash-classes.ts';
import { MIN_SAMPLE } from '../../insights/comparing/chance.ts';
import { coverageOf } from '../../insights/comparing/coverage.ts';
import { evidenceOf } from '../../insights/priorities/evidence.ts';
import { callStats } from '../../insights/stats.ts';
import { GENERATED_COUNTER } from '../../insights/status/status.ts';
import { teams } from '../../insights/teams.ts';
import { usage } from '../../insights/usage.ts';
import { ALL_TIME, QUERY_LIMITS, type Selection, type StoreReader } from '../../store/contract.ts';
import { newClasses } from '../new-classes.ts';
import { findingsIn } from './findings.ts';
import { gapsOf } from './gaps.ts';
import { mixupsOf } from './mixups.ts';
import { changesIn } from './rate-changes.ts';
import { type ClassRow, type Figures, filtersOf, type Report } from './report.ts';
import { seriesOf } from './series.ts';

const MOST_CLASSES = 40;
const MOST_ROWS = 100;

/** Asks the API's own questions, and draws the findings from their answers. */
export async function gather(store: StoreReader, given: Asked, title: string): Promise<Report> {
  const isOpen = given.selection.from === ALL_TIME.from;
  const endsNow = !isOpen && hasNoEnd(given.selection);
  const selection = endsNow
    ? { ...given.selection, to: Math.max(given.selection.from, given.now + 1) }
    : given.selection;
  const asked = { ...given, selection };
  const bash = ofBash(selection);
  const stats = async (of: Selection, ...by: Dimension[]) =>
    (await callStats(store, { ...asked, query: {}, selection: of }, { by })).answer;
  const callsBy = async <Name extends Dimension>(of: Selection, name: Name) =>
    (await stats(of, 'bash_command_class', name)).rows
      .slice(0, MOST_ROWS)
      .map((row) => ({ bash_command_class: row.bash_command_class, [name]: row[name], calls: row.calls }))
      .map((row) => row as Record<Name | 'bash_command_class', string | null> & { calls: number });

  const before = { ...selection, ...periodBefore(selection, asked.zone) };
  const isCovered = !isOpen && (await coverageOf((...of) => store.tallyCalls(...of), before))();
  const is_comparable = isCovered && !(await store.tallyCalls(before, { by: [] })).isPartial;
  const query = { limit: QUERY_LIMITS.groups, ...(is_comparable && { compare: 'previous' as const }) };
  const { from, to, previous = null, rows, warnings, ...totals } = await bashClasses.ask(store, { ...asked, query });
  const classes = rows.slice(0, MOST_CLASSES) as unknown as ClassRow[];
  const byTeam = await teams.ask(store, { ...asked, query: { ...query, limit: MOST_ROWS } });
  const tools = (await stats(selection, 'tool_name')).rows as unknown as Report['tools'];
  const blocked = where(where(bash, 'decision', 'reject'), 'decided_by', 'classifier', 'hook', 'config');
  const fresh = await newClasses(store, selection);
  const summary = await store.summary();
  const trend = await seriesOf(store, asked);
  const evidence = await evidenceOf(store, asked);
  const figures: Figures = {
    title,
    from,
    to,
    tz: asked.zone,
    previous,
    // Those of a limited token too, so that a team's report never passes for the company's.
    filters: filtersOf([...selection.filters, ...(asked.limits?.filters ?? [])]),
    generated: GENERATED_COUNTER in summary.counters,
    ...totals,
    is_comparable,
    classes,
    classes_left_out: Math.max(0, rows.length - MOST_CLASSES),
    changes: await changesIn(store, classes, [bash, ofBash(before)], asked.limits),
    all_tools: byTeam.total,
    tools: tools.sort((a, b) => (b.lost_ms ?? 0) - (a.lost_ms ?? 0)).slice(0, MOST_CLASSES),
    teams: byTeam.rows.some(({ team }) => team !== null) ? byTeam.rows : [],
    ...evidence,
    cost: await costOf(store, asked, is_comparable ? before : undefined),
    ...trend,
    blocks: await callsBy(blocked, 'decided_by'),
    errors: await callsBy(where(bash, 'outcome', 'failed'), 'error_class'),
    new_classes: fresh.earlierCalls < MIN_SAMPLE ? null : fresh.rows.slice(0, MOST_ROWS),
    agents: (await stats(bash, 'agent')).rows as unknown as Report['agents'],
    mixups: (await unlessForbidden(() => mixupsOf(store, asked, trend))) ?? null,
    gaps: await gapsOf(store, summary, asked, { ...totals, ...evidence }, !isOpen && !is_comparable),
    warnings,
  };
  return { ...figures, ...findingsIn(figures) };
}

async function costOf(store: StoreReader, asked: Asked, before: Selection | undefined): Promise<Report['cost']> {
  if (!asked.selection.filters.every(({ dimension }) => isDimension(dimension, USAGE_DIMENSIONS))) return null;
  const read = (selection: Selection) =>
    usage.ask(store, { ...asked, selection, query: { group_by: ['model'], limit: MOST_CLASSES } });
  const { total, rows } = await read(asked.selection);
  // Clients may have begun to send usage later than calls.
  const isComparable = before && (await coverageOf((...of) => store.tallyUsage(...of), before))();
  const models = rows as unknown as NonNullable<Report['cost']>['models'];
  return { ...total, ...(isComparable && { previous: (await read(before)).total }), models };
}
