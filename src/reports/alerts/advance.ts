import { isoTime } from '../../insights/asking/time-range.ts';
import type { Firing, Reading } from '../documents.ts';
import { beyondChance, type Sampled } from '../samples.ts';
import { type AlertFigures, measureNamed } from './measures.ts';
import type { Rule } from './rule.ts';
import { messageOf } from './wording.ts';

export const MOST_FIRING = 100;
/**
 * A jump is held against the value that it jumped from, or it would resolve merely by sliding into the window before.
 * After this many windows, the new level counts as normal.
 */
const BASELINE_WINDOWS = 7;

/** Whether the condition holds; undefined where the figures cannot tell. */
function holds(rule: Rule, current: Sampled, previous: Sampled, baseline: number | null, isFiring: boolean) {
  const { above, below, rise_factor, fall_factor, min_sample } = rule;
  const { kind } = measureNamed(rule.measure);
  const { value } = current;
  const factor = rise_factor ?? fall_factor;
  if (value === null || (factor && baseline === null)) return undefined;
  // An amount is exact however small, so a small sample hinders neither its fall nor its return to normal.
  const mayBeSmall = kind === 'amount' && (isFiring || fall_factor !== undefined);
  if (current.sample < min_sample && !mayBeSmall) return undefined;
  if (factor && !isFiring && previous.sample < min_sample) return undefined;

  if ((above !== undefined && value <= above) || (below !== undefined && value >= below)) return false;
  if (!factor || baseline === null) return true;
  const [larger, smaller] = rise_factor ? [value, baseline] : [baseline, value];
  if (larger === 0 || larger < smaller * factor) return false;
  return isFiring || kind !== 'rate' || beyondChance(current, previous);
}

/** What fires after a check, given what fired before it. */
export function advance(rule: Rule, before: readonly Firing[], figures: AlertFigures, now: number) {
  const none = { value: measureNamed(rule.measure).kind === 'amount' ? 0 : null, sample: 0 };
  const [currents, previouses] = [new Map(figures.current), new Map(figures.previous)];
  const known = new Map(before.map((each) => [each.subject, each]));
  const subjects = rule.group_by ? new Set([...known.keys(), ...currents.keys(), ...previouses.keys()]) : [null];
  const isRelative = (rule.rise_factor ?? rule.fall_factor) !== undefined;
  const [firing, fired, resolved]: [Firing[], Reading[], Reading[]] = [[], [], []];
  let reading: Reading | null = null;
  let isKnown = rule.measure === 'new_class';

  for (const subject of subjects) {
    const [current, previous, was] = [
      currents.get(subject) ?? none,
      previouses.get(subject) ?? none,
      known.get(subject),
    ];
    const keepsBaseline = was && now - Date.parse(was.since) < BASELINE_WINDOWS * rule.ms.window;
    const baseline = isRelative ? (keepsBaseline ? was.baseline : previous.value) : null;
    const verdict = holds(rule, current, previous, baseline, was !== undefined);
    const figure = { subject, ...current, baseline };
    const read = { ...figure, message: messageOf(rule, figure) };
    if (!rule.group_by) reading = read;
    isKnown ||= verdict !== undefined;

    if (!was) {
      if (!verdict || firing.length >= MOST_FIRING) continue;
      fired.push(read);
      firing.push({ ...read, since: isoTime(now), clear_since: null });
      continue;
    }
    const clear_since = verdict === false ? (was.clear_since ?? isoTime(now)) : null;
    if (clear_since && now - Date.parse(clear_since) >= rule.ms.resolve_after) resolved.push(read);
    else firing.push({ ...was, ...(verdict !== undefined && read), clear_since });
  }
  return { firing, fired, resolved, reading, isKnown };
}
