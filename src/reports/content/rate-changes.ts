import type { Limits } from '../../insights/asking/limits.ts';
import { where } from '../../insights/asking/selection.ts';
import { beyondChance, differsAcrossSessions, MIN_SAMPLE, RATE_SAMPLES } from '../../insights/comparing/chance.ts';
import type { Finding } from '../../insights/priorities/priorities.ts';
import { formatCount, formatRate, quoted } from '../../insights/rows/in-words.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { CHANGING_RATES, type ClassRow, type Compared, type Figures } from './report.ts';

/** A smaller change may be real, but is not worth a reader's attention. */
const LEAST_FACTOR = 1.5;
/** Each is checked by reading its sessions. */
const MOST_CHECKED = 12;

const WORDS = {
  failure_rate: ['failure rate', 'Look for a broken script, dependency or tool version among its failed calls.'],
  blocked_rate: ['block rate', 'Check whether a new deny rule or hook, or the classifier, blocks more than you meant.'],
  prompt_rate: ['prompt rate', 'Check whether an allow rule was removed, or no longer fits the commands in use.'],
} as const;

const sampled = (row: Compared, rate: keyof typeof WORDS) => ({
  value: row[rate] ?? 0,
  sample: RATE_SAMPLES[rate](row),
});

/** Rises before falls, and each by the number of calls that the change accounts for. */
export async function changesIn(
  store: StoreReader,
  classes: readonly ClassRow[],
  [period, earlier]: readonly [Selection, Selection],
  limits: Limits | undefined,
): Promise<Figures['changes']> {
  const candidates = classes.flatMap((row) =>
    CHANGING_RATES.flatMap((rate) => {
      if (!row.previous) return [];
      const [now, before] = [sampled(row, rate), sampled(row.previous, rate)];
      const isLarge = Math.max(now.value, before.value) >= Math.min(now.value, before.value) * LEAST_FACTOR;
      if (!isLarge || Math.min(now.sample, before.sample) < MIN_SAMPLE || !beyondChance(now, before)) return [];
      const calls = Math.abs(now.value - before.value) * now.sample;
      return { name: row.bash_command_class, rate, isFall: now.value < before.value, calls };
    }),
  );
  candidates.sort((a, b) => Number(a.isFall) - Number(b.isFall) || b.calls - a.calls);
  const changes: Figures['changes'] = [];
  for (const { name, rate, isFall } of candidates.slice(0, MOST_CHECKED)) {
    const sides = [where(period, 'bash_command_class', name), where(earlier, 'bash_command_class', name)] as const;
    if (!(await differsAcrossSessions(store, rate, sides, limits))) continue;
    changes.push({ bash_command_class: name, rate, trend: isFall ? 'fell' : 'rose' });
  }
  return changes;
}

export const rateChanges = ({ classes, changes }: Figures): Finding[] =>
  changes.map(({ bash_command_class: subject, rate, trend }) => {
    const row = classes.find((each) => each.bash_command_class === subject) as Required<ClassRow>;
    const [now, before] = [sampled(row, rate), sampled(row.previous, rate)];
    const [noun, cure] = WORDS[rate];
    return {
      code: `${rate}_${trend}`,
      subject,
      figure: now.value,
      sample: now.sample,
      text: `The ${noun} of ${quoted(subject)} ${trend} to ${formatRate(now.value)} of ${formatCount(now.sample)} calls, from ${formatRate(before.value)} of ${formatCount(before.sample)}.`,
      action: trend === 'rose' ? cure : 'If you changed something, it worked. If not, find out what did.',
    };
  });
