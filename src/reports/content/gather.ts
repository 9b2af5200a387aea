import type { Dimension } from '../../calls/dimensions.ts';
import { unlessForbidden } from '../../insights/asking/limits.ts';
import type { Asked } from '../../insights/asking/question.ts';
import { where } from '../../insights/asking/selection.ts';
import { bashClasses } from '../../insights/bash-classes.ts';
import { callStats } from '../../insights/stats.ts';
import { GENERATED_COUNTER } from '../../insights/status/status.ts';
import { ALL_TIME, QUERY_LIMITS, type Selection, type StoreReader } from '../../store/contract.ts';
import { newClasses, ofBash } from '../new-classes.ts';
import { MIN_SAMPLE } from '../samples.ts';
import { findingsIn } from './findings.ts';
import { gapsOf } from './gaps.ts';
import { mixupsOf } from './mixups.ts';
import type { ClassRow, Figures, Report } from './report.ts';
import { rulesOf } from './rules.ts';
import { seriesOf } from './series.ts';

const MOST_CLASSES = 40;
const MOST_ROWS = 100;

/** Asks the API's own questions, and draws the findings from their answers. */
export async function gather(store: StoreReader, given: Asked, title: string): Promise<Report> {
  const isOpen = given.selection.from === ALL_TIME.from;
  const endsNow = !isOpen && given.selection.to === ALL_TIME.to;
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

  const query = { limit: QUERY_LIMITS.groups, ...(!isOpen && { compare: 'previous' as const }) };
  const { from, to, previous = null, rows, warnings, ...totals } = await bashClasses.ask(store, { ...asked, query });
  const blocked = where(where(bash, 'decision', 'reject'), 'decided_by', 'classifier', 'hook', 'config');
  const fresh = await newClasses(store, selection);
  const summary = await store.summary();
  const trend = await seriesOf(store, asked);
  const advice = asked.limits?.aggregates ? undefined : await rulesOf(store, asked, trend.series);
  const figures: Figures = {
    title,
    from,
    to,
    tz: asked.zone,
    previous,
    filters: filtersOf(asked),
    generated: GENERATED_COUNTER in summary.counters,
    ...totals,
    classes: rows.slice(0, MOST_CLASSES) as unknown as ClassRow[],
    classes_left_out: Math.max(0, rows.length - MOST_CLASSES),
    ...trend,
    blocks: await callsBy(blocked, 'decided_by'),
    errors: await callsBy(where(bash, 'outcome', 'failed'), 'error_class'),
    bypass_calls: (await stats(where(bash, 'permission_mode', 'bypassPermissions'))).total.calls,
    new_classes: fresh.earlierCalls < MIN_SAMPLE ? null : fresh.rows.slice(0, MOST_ROWS),
    agents: (await stats(bash, 'agent')).rows as unknown as Report['agents'],
    rules: advice?.rules ?? null,
    mixups: (await unlessForbidden(() => mixupsOf(store, asked, trend))) ?? null,
    gaps: await gapsOf(store, summary, asked, { total: totals.total, previous }),
    warnings: [...warnings, ...(advice?.warnings ?? [])],
  };
  return { ...figures, findings: findingsIn(figures) };
}

/** Those of a limited token too, so that a team's report never passes for the company's. */
function filtersOf({ selection, limits }: Asked): Report['filters'] {
  const filters: Report['filters'] = {};
  for (const { dimension, values } of [...selection.filters, ...(limits?.filters ?? [])]) {
    filters[dimension] = values.filter((value) => filters[dimension]?.includes(value) ?? true);
  }
  return filters;
}
