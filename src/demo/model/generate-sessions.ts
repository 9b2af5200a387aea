import { Random } from '../random.ts';
import { generateCompany, type Person } from './company.ts';
import { playSession, type SessionPlan } from './play-session.ts';
import type { Session } from './session.ts';

export interface TrafficOptions {
  /** The exact number of tool calls, of all tools. About 60% are Bash. */
  readonly calls: number;
  /** Nothing happens after this time, in milliseconds since the epoch. */
  readonly end: number;
  /** Default 90. */
  readonly days?: number;
  /** Default 2,000. There is a team for every 50, and at least six; each has three to five repositories. */
  readonly users?: number;
  /** Default 1. */
  readonly seed?: number;
  /** The median number of calls in a session. Default 24. */
  readonly sessionCalls?: number;
  /** Changes the people that were drawn. */
  readonly recast?: (person: Person, index: number) => Person;
}

const hourMs = 3_600_000;
const dayMs = 24 * hourMs;

/** Sessions in the order that they start. The same options always give the same sessions. */
export function* generateSessions(options: TrafficOptions): Generator<Session> {
  for (const plan of planSessions(options)) yield playSession(plan);
}

function planSessions(options: TrafficOptions): SessionPlan[] {
  const { calls, end, days = 90, users = 2000, seed = 1, sessionCalls = 24, recast = (person) => person } = options;
  const random = new Random(seed);
  const people = generateCompany(users, random).map(recast);
  const plans: SessionPlan[] = [];
  const absences = new Random(seed, -1);
  for (let left = calls; left > 0; ) {
    const person = random.chance(0.5) ? random.favour(people) : random.pick(people);
    const start = workingTime(person, end - days * dayMs, end, random);
    // Now and then a prompt is left open over a night or a weekend.
    const absenceMs = absences.chance(0.01) ? absences.favour([15, 15, 62]) * hourMs : 0;
    const plan = {
      seed,
      index: plans.length,
      person,
      start,
      calls: random.around(sessionCalls, 0.9, Math.min(left, 400)),
      absenceMs: start + absenceMs < end - 2 * dayMs ? absenceMs : 0,
    };
    plans.push(endingBy(end, plan));
    left -= plan.calls;
  }
  return plans.sort((a, b) => a.start - b.start);
}

function workingTime(person: Person, from: number, to: number, random: Random): number {
  for (;;) {
    const time = random.between(from, to);
    const local = new Date(time + person.team.utcOffsetHours * hourMs);
    const isWeekday = local.getUTCDay() % 6 !== 0;
    const isOfficeHour = local.getUTCHours() >= 9 && local.getUTCHours() < 18;
    if (random.chance((isWeekday ? 1 : 0.12) * (isOfficeHour ? 1 : 0.06))) return time;
  }
}

/** Starts a session earlier if it would run past the end. But for an absence, none lasts anywhere near two days. */
function endingBy(end: number, plan: SessionPlan): SessionPlan {
  if (plan.start < end - 2 * dayMs) return plan;
  return { ...plan, start: plan.start - Math.max(0, playSession(plan).end - end) };
}
