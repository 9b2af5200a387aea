import type { Answer } from '../api/answers.ts';
import { counted, formatRate } from '../words/formats.ts';

export function whyNoRules({ all_tools, total, command_text, thresholds }: Answer<'/advice'>): string {
  if (all_tools.prompts === 0) return 'No prompt is known in this range, so there is none to remove.';
  if (total.prompts > 0 && !command_text.prompt_share)
    return `Rules need command text. ${command_text.next_step ?? ''}`;
  if (thresholds.personal) return `No safe rule has ${counted(thresholds.min_prompts, 'approval')} and no refusal yet.`;
  const [prompts, rate] = [counted(thresholds.min_prompts, 'prompt'), formatRate(thresholds.max_rejection_rate)];
  return `No safe rule has enough evidence yet: ${prompts}, and a rejection rate that is surely under ${rate}. Try a longer range.`;
}
