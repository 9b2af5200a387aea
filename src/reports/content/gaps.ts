import type { Asked } from '../../insights/asking/question.ts';
import { localTime } from '../../insights/asking/time-range.ts';
import { counted, formatCount } from '../../insights/rows/in-words.ts';
import { findingsOf } from '../../insights/status/status.ts';
import type { StoreReader, Summary } from '../../store/contract.ts';
import type { Report } from './report.ts';

/** What the period's own figures lack, and then what `toolscope doctor` finds. */
export async function gapsOf(
  store: StoreReader,
  summary: Summary,
  { selection, zone, now, limits }: Asked,
  { total, previous }: Pick<Report, 'total' | 'previous'>,
): Promise<Report['gaps']> {
  const gaps: Report['gaps'] = [];
  const add = (code: string, message: string, fix: string) => gaps.push({ code, level: 'note', message, fix });
  if (total.prompt_unknown > 0) {
    add(
      'decider_unknown',
      `Who decided is unknown for ${formatCount(total.prompt_unknown)} of ${counted(total.calls, 'Bash call')}.`,
      'They are in neither the prompt rate nor the block rate. Clients should send both spans and events.',
    );
  }
  if (total.prompts > total.prompt_wait_ms.count) {
    add(
      'wait_unknown',
      `The wait is unknown for ${formatCount(total.prompts - total.prompt_wait_ms.count)} of ${counted(total.prompts, 'prompt')}.`,
      'People waited longer than this report says. Waits come from spans.',
    );
  }
  const first = Math.min(...summary.records.map((each) => each.first));
  const [before, start] = [Date.parse(previous?.from ?? ''), selection.from];
  if (first > before + (start - before) / 10 && first < start && (await store.watermark()) === 0) {
    add(
      'previous_period_partial',
      `Stored data starts on ${localTime(first, zone).slice(0, 10)}, inside the previous period.`,
      'Compare rates with it, not counts.',
    );
  }
  const found = await findingsOf(store, summary, { selection, now, limits });
  return [...found, ...gaps].sort((a, b) => Number(a.level === 'note') - Number(b.level === 'note'));
}
