import type { Asked } from '../../insights/asking/question.ts';
import { counted, formatCount } from '../../insights/rows/in-words.ts';
import { findingsOf } from '../../insights/status/status.ts';
import type { StoreReader, Summary } from '../../store/contract.ts';
import type { Report } from './report.ts';

/** What the period's own figures lack, and then what `toolscope doctor` finds. */
export async function gapsOf(
  store: StoreReader,
  summary: Summary,
  { selection, now, limits }: Asked,
  { total, mode_unknown_calls }: Pick<Report, 'total' | 'mode_unknown_calls'>,
  lacksPrevious: boolean,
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
      'People lost more time than this report says. Waits come from spans.',
    );
  }
  if (mode_unknown_calls > 0) {
    add(
      'mode_unknown',
      `For ${formatCount(mode_unknown_calls)} of ${counted(total.calls, 'Bash call')}, whether they ran in “bypassPermissions” mode is unknown.`,
      'The mode comes from events, and older clients send it only when it changes.',
    );
  }
  if (lacksPrevious) {
    add(
      'previous_period_partial',
      'The data does not cover the period before, so no change is shown.',
      'Changes appear once a whole earlier period is stored.',
    );
  }
  const found = await findingsOf(store, summary, { selection, now, limits });
  return [...found, ...gaps].sort((a, b) => Number(a.level === 'note') - Number(b.level === 'note'));
}
