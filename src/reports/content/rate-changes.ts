import { formatCount, formatRate } from '../../insights/rows/in-words.ts';
import { quoted } from '../quoted.ts';
import { beyondChance, MIN_SAMPLE, RATE_SAMPLES } from '../samples.ts';
import type { Compared, Figures, Finding } from './report.ts';

/** A smaller change may be real, but is not worth a reader's attention. */
const LEAST_FACTOR = 1.5;

const RATES = {
  failure_rate: ['failure rate', 'Look for a broken script, dependency or tool version among its failed calls.'],
  blocked_rate: ['block rate', 'Check whether a new deny rule or hook, or the classifier, blocks more than you meant.'],
  prompt_rate: ['prompt rate', 'Check whether an allow rule was removed, or no longer fits the commands in use.'],
} as const;
type Rate = keyof typeof RATES;

/** Whether a rate rose or fell by more than chance, on large enough samples. */
export function trendOf(row: Compared, rate: Rate): 'rose' | 'fell' | undefined {
  if (!row.previous) return;
  const now = { value: row[rate] ?? 0, sample: RATE_SAMPLES[rate](row) };
  const before = { value: row.previous[rate] ?? 0, sample: RATE_SAMPLES[rate](row.previous) };
  if (Math.min(now.sample, before.sample) < MIN_SAMPLE || !beyondChance(now, before)) return;
  if (now.value >= before.value * LEAST_FACTOR) return 'rose';
  return before.value >= now.value * LEAST_FACTOR ? 'fell' : undefined;
}

/** Rises before falls, and each by the number of calls that the change accounts for. */
export function rateChanges({ classes }: Figures): Finding[] {
  const changes = classes.flatMap((row) =>
    (Object.keys(RATES) as Rate[]).flatMap((rate) => {
      const trend = trendOf(row, rate);
      if (!trend || !row.previous) return [];
      const [noun, cure] = RATES[rate];
      const [figure, before, sample] = [row[rate] ?? 0, row.previous[rate] ?? 0, RATE_SAMPLES[rate](row)];
      const subject = row.bash_command_class;
      const finding = {
        code: `${rate}_${trend}`,
        subject,
        figure,
        sample,
        text: `The ${noun} of ${quoted(subject)} ${trend} to ${formatRate(figure)} of ${formatCount(sample)} calls, from ${formatRate(before)} of ${formatCount(RATE_SAMPLES[rate](row.previous))}.`,
        action: trend === 'rose' ? cure : 'If you changed something, it worked. If not, find out what did.',
      };
      return [{ finding, isFall: trend === 'fell', calls: Math.abs(figure - before) * sample }];
    }),
  );
  return changes.sort((a, b) => Number(a.isFall) - Number(b.isFall) || b.calls - a.calls).map(({ finding }) => finding);
}
