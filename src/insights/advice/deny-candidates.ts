import { readLine } from '../../permissions/bash/read-line.ts';
import { includes, listOf, narrowestFirst, type PossibleRule } from '../../permissions/proposals/rules-for.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { where } from '../asking/selection.ts';
import { type Counts, countsOf, type Group, groupsByRule, refusalsIn } from './evidence.ts';
import { eachCommand, remembered } from './history.ts';

const MOST_SUSPECTS = 200;

export interface DenyCandidate {
  readonly rule: PossibleRule;
  readonly groups: readonly Group[];
  readonly counts: Counts;
  /** The calls that it matches and that ran, whoever let them. */
  ran: number;
}

/** Rules whose commands were refused at least `least` times, and more often than they ran. None includes another. */
export async function denyCandidates(store: StoreReader, selection: Selection, all: readonly Group[], least: number) {
  const margin = ({ counts, ran }: DenyCandidate) => refusalsIn(counts) - ran;
  const clearestFirst = (a: DenyCandidate, b: DenyCandidate) => margin(b) - margin(a) || narrowestFirst(a.rule, b.rule);
  const suspects = [...groupsByRule(all)]
    .map(([rule, groups]): DenyCandidate => {
      const counts = countsOf(groups);
      return { rule, groups, counts, ran: counts.accepted };
    })
    .filter((each) => refusalsIn(each.counts) >= least && margin(each) > 0)
    .sort(clearestFirst)
    .slice(0, MOST_SUSPECTS);
  if (suspects.length > 0) await countUnprompted(store, selection, suspects);

  const chosen: DenyCandidate[] = [];
  for (const suspect of suspects.filter((each) => margin(each) > 0).sort(clearestFirst)) {
    if (!chosen.some(({ rule }) => includes(rule, suspect.rule) || includes(suspect.rule, rule))) chosen.push(suspect);
  }
  return chosen;
}

async function countUnprompted(store: StoreReader, selection: Selection, suspects: readonly DenyCandidate[]) {
  const list = listOf(suspects.map(({ rule }) => rule));
  const byText = new Map(suspects.map((suspect) => [suspect.rule.rule, suspect]));
  const starts = [...new Set(suspects.map(({ rule }) => rule.command.split(' ', 2).join(' ')))];
  const matchesOf = remembered((command) =>
    [...new Set(readLine(command).needs.flatMap((need) => list.matching(need)))].map(({ text }) => text),
  );
  const unprompted = where(
    where(selection, 'decided_by', 'classifier', 'hook', 'config', 'unknown'),
    'decision',
    'accept',
  );
  await eachCommand(store, unprompted, ({ command }) => {
    if (!starts.some((start) => command.includes(start))) return;
    for (const rule of matchesOf(command)) (byText.get(rule) as DenyCandidate).ran++;
  });
}
