import type { OtlpRecord } from '../../otlp/records.ts';
import { amount, asText } from '../coerce.ts';

/** The event of what a person typed to Claude, which is no permission prompt. */
export const USER_PROMPT = 'user_prompt';

/** The text is there only if the client sent it and it was kept. */
export function userPromptOf({ attributes }: OtlpRecord) {
  const text = asText(attributes.get('prompt'));
  return { prompt_length: amount(attributes.get('prompt_length')), prompt: text === '<REDACTED>' ? null : text };
}
