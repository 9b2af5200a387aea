import { advise } from '../../insights/advice/advice.ts';
import type { Asked } from '../../insights/asking/question.ts';
import type { StoreReader } from '../../store/contract.ts';

const MOST_RULES = 5;

export async function rulesOf(store: StoreReader, { selection, zone }: Asked) {
  const { rows } = await advise(store, { zone, query: {}, selection });
  return rows
    .slice(0, MOST_RULES)
    .map(({ rule, fences, prompts, wait_ms, lost_ms, approval_rate, sample_size, notes }) => ({
      rule,
      fences,
      prompts,
      wait_ms,
      lost_ms,
      approval_rate,
      sample_size,
      notes,
    }));
}
