import { isoTime } from '../../insights/asking/time-range.ts';
import { counted } from '../../insights/rows/in-words.ts';
import type { Firing, Reading } from '../documents.ts';
import { type AlertFigures, type Measured, measureNamed } from './measures.ts';
import type { Rule } from './rule.ts';
import { messageOf } from './wording.ts';

export const MOST_FIRING = 100;

/** Whether the condition holds, or else why the figures cannot tell. */
function holds(rule: Rule, current: Measured, baseline: Measured, isFiring: boolean): boolean | string {
  const { above, below, rise_factor, fall_factor, min_sample, window } = rule;
  const { kind, noun, whyUnknown } = measureNamed(rule.measure);
  const { value } = current;
  const factor = rise_factor ?? fall_factor;
  const tooFew = ({ sample }: Measured, when: string) =>
    `${when} had ${counted(sample, noun)} to judge by, and it takes ${min_sample || 1}`;
  if (value === null) return whyUnknown ?? tooFew(current, `the last ${window}`);
  // An amount is exact however small, so a small sample hinders neither its fall nor its return to normal.
  const mayBeSmall = kind === 'amount' && (isFiring || fall_factor !== undefined);
  if (current.sample < min_sample && !mayBeSmall) {
    return tooFew(current, /^(new_class|silence)$/.test(rule.measure) ? 'the store' : `the last ${window}`);
  }
  if (factor && baseline.value === null) return `the data does not cover the ${window} before`;
  if (factor && !isFiring && baseline.sample < min_sample) return tooFew(baseline, `the ${window} before`);

  if ((above !== undefined && value <= above) || (below !== undefined && value >= below)) return false;
  if (factor) {
    // No rate gets back under a multiple of 0, so one that jumped from there is held against a single event.
    const normal = baseline.value || (isFiring && rise_factor && kind === 'rate' ? 1 / baseline.sample : 0);
    const [larger, smaller] = rise_factor ? [value, normal] : [normal, value];
    if (larger === 0 || larger < smaller * factor) return false;
  }
  return isFiring || current.isBeyondChance !== false;
}

/** What fires after a check, given what fired before it. */
export function advance(rule: Rule, before: readonly Firing[], figures: AlertFigures, now: number) {
  // While nobody works, no version can be said to have gone out of use.
  const isIdle = rule.measure === 'bad_version' && figures.current.length === 0;
  const none = { value: measureNamed(rule.measure).kind === 'amount' && !isIdle ? 0 : null, sample: 0 };
  const [currents, previouses] = [new Map(figures.current), new Map(figures.previous)];
  const known = new Map(before.map((each) => [each.subject, each]));
  const subjects = rule.group_by ? new Set([...known.keys(), ...currents.keys(), ...previouses.keys()]) : [null];
  const isRelative = (rule.rise_factor ?? rule.fall_factor) !== undefined;
  const [firing, fired, resolved]: [Firing[], Reading[], Reading[]] = [[], [], []];
  let reading: Reading | null = null;
  let isKnown = rule.measure === 'new_class';
  const watched = Object.keys(rule.filters ?? {}).length > 0 ? ' that passes its filters' : '';
  let doubt = { text: `the last ${rule.window} had no ${measureNamed(rule.measure).noun}${watched}`, sample: -1 };
  const notAhead = (time: string | null) => (time && Date.parse(time) <= now ? time : isoTime(now));
  let stuck: string | undefined;

  for (const subject of subjects) {
    const current: Measured = currents.get(subject) ?? none;
    const was = known.get(subject);
    // A jump is held against the value that it jumped from, or it would resolve merely by growing old.
    const baseline = was
      ? { value: was.baseline, sample: was.baseline_sample ?? was.sample }
      : (previouses.get(subject) ?? none);
    const verdict = holds(rule, current, baseline, was !== undefined);
    const figure = {
      subject,
      value: current.value,
      sample: current.sample,
      baseline: isRelative ? baseline.value : null,
    };
    const read = { ...figure, message: current.text ?? messageOf(rule, figure) };
    if (!rule.group_by) reading = read;
    if (typeof verdict === 'boolean') isKnown = true;
    else if (was) stuck = verdict;
    else if (current.sample > doubt.sample) doubt = { text: verdict, sample: current.sample };

    if (!was) {
      if (verdict !== true || firing.length >= MOST_FIRING) continue;
      fired.push(read);
      firing.push({
        ...read,
        ...(isRelative && { baseline_sample: baseline.sample }),
        since: isoTime(now),
        clear_since: null,
      });
      continue;
    }
    const clear_since = verdict === false ? notAhead(was.clear_since) : null;
    if (clear_since && now - Date.parse(clear_since) >= rule.ms.resolve_after) resolved.push(read);
    else firing.push({ ...was, ...(typeof verdict === 'boolean' && read), since: notAhead(was.since), clear_since });
  }

  let reason = isKnown || firing.length > 0 ? null : `It cannot be judged: ${doubt.text}.`;
  if (stuck) reason = `It fires until a recovery is seen, and ${stuck}.`;
  else if (firing.length > 0 && firing.every(({ clear_since }) => clear_since)) {
    reason = `The condition is over. It resolves when that has lasted ${rule.resolve_after}.`;
  }
  return { firing, fired, resolved, reading, isKnown, reason };
}
