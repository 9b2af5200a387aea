import { COUNT_NAMES, type Counts, ratesOf, type ShownCounts } from '../../calls/measures.ts';
import type { Grouping, Selection, StoreReader } from '../../store/contract.ts';
import type { Limits } from '../asking/limits.ts';
import { tallyInParts } from './tally-in-parts.ts';

/** The least that a finding, or by default an alert on a rate, rests on. */
export const MIN_SAMPLE = 30;

/** What each rate is a share of. */
export const RATE_SAMPLES = {
  prompt_rate: (counts) => counts.calls - counts.prompt_unknown,
  blocked_rate: (counts) => counts.calls - counts.prompt_unknown,
  approval_rate: (counts) => counts.prompts_accepted + counts.prompts_rejected,
  failure_rate: (counts) => counts.failed + counts.succeeded,
  other_share: (counts) => counts.bash_calls ?? 0,
  unparsed_share: (counts) => counts.bash_calls ?? 0,
  unknown_share: (counts) => counts.bash_calls ?? 0,
} satisfies Record<string, (counts: ShownCounts) => number>;
export type RateName = keyof typeof RATE_SAMPLES;

export const countsWithout = (all: Counts, own: Counts) =>
  Object.fromEntries(COUNT_NAMES.map((name) => [name, all[name] - own[name]])) as Counts;

export interface Sampled {
  readonly value: number | null;
  readonly sample: number;
}

/** Three, not two, because dozens of classes and rates are compared at once. */
const STANDARD_ERRORS = 3;
/** Below this many events in both samples together, the normal approximation does not hold. */
const LEAST_EVENTS = 5;
const LEAST_SESSIONS = 3;

/** Whether two rates differ by more than chance would explain, by a pooled two-proportion test. */
export function beyondChance(a: Sampled, b: Sampled): boolean {
  if (a.value === null || b.value === null) return false;
  const all = a.sample + b.sample;
  const events = Math.round(a.value * a.sample + b.value * b.sample);
  if (Math.min(events, all - events) < LEAST_EVENTS) return false;
  const error = Math.sqrt((events / all) * (1 - events / all) * (1 / a.sample + 1 / b.sample));
  return Math.abs(a.value - b.value) >= STANDARD_ERRORS * error;
}

const SESSIONS: Grouping = { by: ['session_id', 'user'] };
/** For a token that may not tell sessions apart. A day holds whole sessions, so the test is only stricter. */
const DAYS: Grouping = { by: [], buckets: { interval: 'day', zone: 'UTC' } };

/** What a rate is made of, by session. */
export class BySession extends Map<string, { events: number; sample: number }> {
  add(session: string, events: number, sample: number): void {
    const sum = this.get(session) ?? { events: 0, sample: 0 };
    if (events + sample > 0) this.set(session, { events: sum.events + events, sample: sum.sample + sample });
  }

  /** The rate, and its variance by the jackknife: how far it moves when each session in turn is left out. */
  #estimate() {
    const all = { events: 0, sample: 0 };
    for (const { events, sample } of this.values()) {
      all.events += events;
      all.sample += sample;
    }
    const value = all.events / all.sample;
    let squares = 0;
    for (const { events, sample } of this.values()) {
      squares += ((all.events - events) / (all.sample - sample) - value) ** 2;
    }
    return { value, variance: squares * (1 - 1 / this.size) };
  }

  /**
   * Whether two rates differ in more than a few of their sessions. Calls of one session are not independent, so
   * `beyondChance` is only the cheap test that comes before this one.
   */
  differsFrom(other: BySession): boolean {
    if (Math.min(this.size, other.size) < LEAST_SESSIONS) return false;
    const [a, b] = [this.#estimate(), other.#estimate()];
    return Math.abs(a.value - b.value) > STANDARD_ERRORS * Math.sqrt(a.variance + b.variance);
  }
}

/** The counts of each session, which may come in several pieces. There are none where pruned days hide some. */
async function sessionsIn(store: StoreReader, selection: Selection, grouping = SESSIONS) {
  const { groups, isPartial } = await tallyInParts(store, selection, grouping);
  return isPartial
    ? []
    : groups.map(({ values, time, tally }) => [JSON.stringify([time, values]), tally.counts()] as const);
}

export async function rateBySession(store: StoreReader, selection: Selection, rate: RateName, limits?: Limits) {
  const sessions = new BySession();
  for (const [session, counts] of await sessionsIn(store, selection, limits?.aggregates ? DAYS : SESSIONS)) {
    const sample = RATE_SAMPLES[rate](counts);
    sessions.add(session, (ratesOf(counts, false)[rate] ?? 0) * sample, sample);
  }
  return sessions;
}

export async function shareBySession(store: StoreReader, part: Selection, whole: Selection) {
  const sessions = new BySession();
  for (const [session, { calls }] of await sessionsIn(store, whole)) sessions.add(session, 0, calls);
  for (const [session, { calls }] of await sessionsIn(store, part))
    if (sessions.has(session)) sessions.add(session, calls, 0);
  return sessions;
}

export async function differsAcrossSessions(
  store: StoreReader,
  rate: RateName,
  [one, other]: readonly [Selection, Selection],
  limits: Limits | undefined,
): Promise<boolean> {
  return (await rateBySession(store, one, rate, limits)).differsFrom(await rateBySession(store, other, rate, limits));
}
