import Type, { type Static } from 'typebox';
import { toMicrosecond } from '../../calls/limits.ts';
import { ratio } from '../../calls/measures.ts';
import { BASH } from '../../shell/shell-tools.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { nullable } from '../asking/schemas.ts';
import { type Measures, measuresOf, sumOf } from '../rows/call-measures.ts';

export const Saving = Type.Object({
  prompts: Type.Integer({ description: 'Of every tool, as are the times' }),
  wait_ms: Type.Number(),
  lost_ms: Type.Number(),
  wait_share: nullable(Type.Number(), 'Of all the wait at Bash prompts, with command text or without'),
  lost_share: nullable(Type.Number(), 'The same, of time lost'),
  all_tools_lost_share: nullable(Type.Number(), 'Of the time lost at the prompts of every tool'),
  is_upper_bound: Type.Boolean({
    description: 'The settings in force are unknown, and an ask rule may keep some prompts',
  }),
});

type Removed = Record<'prompts' | 'wait_ms' | 'lost_ms' | 'bash_wait_ms' | 'bash_lost_ms', number>;

/** The measures of the selection's Bash calls, and of all its calls. */
export async function totalsOf(store: StoreReader, selection: Selection) {
  const { groups, isPartial } = await store.tallyCalls(selection, { by: ['tool_name'] });
  const total = measuresOf(sumOf(groups.filter(({ values }) => values[0] === BASH)));
  return { total, all_tools: measuresOf(sumOf(groups)), isPartial };
}

export function savingOf(
  removed: Removed,
  { total, all_tools }: Record<'total' | 'all_tools', Measures>,
  is_upper_bound: boolean,
): Static<typeof Saving> {
  return {
    prompts: removed.prompts,
    wait_ms: toMicrosecond(removed.wait_ms),
    lost_ms: toMicrosecond(removed.lost_ms),
    wait_share: ratio(toMicrosecond(removed.bash_wait_ms), total.prompt_wait_ms.total),
    lost_share: ratio(toMicrosecond(removed.bash_lost_ms), total.lost_ms ?? 0),
    all_tools_lost_share: ratio(toMicrosecond(removed.lost_ms), all_tools.lost_ms ?? 0),
    is_upper_bound,
  };
}
