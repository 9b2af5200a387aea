import { counted, formatCount, quoted } from '../../insights/rows/in-words.ts';
import type { Reading } from '../documents.ts';
import { measureNamed } from './measures.ts';
import type { Rule } from './rule.ts';

const RATE_WORDS: Record<string, string> = {
  prompt_rate: 'The prompt rate',
  approval_rate: 'The approval rate',
  blocked_rate: 'The block rate',
  failure_rate: 'The failure rate',
  lost_ms: 'The time lost',
  ran_unasked: 'The number of calls that ran unasked',
  mixup_rate: 'The mix-up rate',
  ...Object.fromEntries(
    ['other', 'unparsed', 'unknown'].map((name) => [`${name}_share`, `The share of ${quoted(name)}`]),
  ),
};

/** The presets' measures in words, and the others as the config names them. */
const inWords = (measure: string) => RATE_WORDS[measure] ?? quoted(measure);

export function conditionOf({ measure, window, above, below, rise_factor, fall_factor, group_by }: Rule): string {
  const { format } = measureNamed(measure);
  const each = group_by ? `, for each ${group_by}` : '';
  if (measure === 'new_class') return `A class has its first call in the last ${window}.`;
  if (measure === 'bad_version') {
    return `In the last ${window}, a client version fails, or leaves calls unclassed, over ${above} times as often as the others.`;
  }
  if (measure === 'silence' && below === 1) return `No tool call in the last ${window}${each}.`;
  const tests = [
    above !== undefined && `above ${format(above)}`,
    below !== undefined && `below ${format(below)}`,
    rise_factor && `at least ${rise_factor} times that of the ${window} before`,
    fall_factor && `at most 1/${fall_factor} of that of the ${window} before`,
  ];
  const what =
    measure === 'bypass_calls'
      ? 'The number of calls in bypassPermissions mode'
      : inWords(measure === 'silence' ? 'calls' : measure);
  return `${what} in the last ${window} is ${tests.filter(Boolean).join(' and ')}${each}.`;
}

/** Never repeats the filters, which may name a person. */
export function messageOf({ measure, window, group_by }: Rule, reading: Omit<Reading, 'message'>): string {
  const { subject, value, baseline, sample } = reading;
  const { format, noun } = measureNamed(measure);
  const of = group_by ? ` for ${quoted(subject)}` : '';
  const calls = value ? counted(value, 'call') : 'No call';
  if (measure === 'new_class')
    return `${quoted(subject)} ${value ? `is a new class, with ${calls} so far` : 'is no longer new'}.`;
  if (measure === 'silence')
    return `${calls}${of} came in the last ${window}; ${formatCount(sample)} ${sample === 1 ? 'is' : 'are'} stored.`;
  if (measure === 'bad_version')
    return `Version ${quoted(subject)} had ${value === 0 ? 'no' : 'too few'} Bash calls in the last ${window}.`;
  if (measure === 'ran_unasked' && value !== null && baseline === null)
    return `${calls}${group_by === 'risk' ? ` with the risk ${quoted(subject)}` : of} ran with nobody asked in the last ${window}.`;
  if (measure === 'bypass_calls')
    return `${calls}${of} ${value === null ? 'is known to have run' : 'ran'} in bypassPermissions mode in the last ${window}.`;
  const before = baseline === null ? '' : `, against ${format(baseline)} before`;
  return `${inWords(measure)}${of} is ${value === null ? 'unknown' : format(value)} over ${counted(sample, noun)} in the last ${window}${before}.`;
}
