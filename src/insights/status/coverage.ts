import Type, { type Static, type TProperties } from 'typebox';
import type { Origin } from '../../calls/origin.ts';
import { FIRST_VERSION_WITH_CLASS, isClaudeCode, isOlderThan } from '../../sources/claude-code/versions.ts';
import { ALL_TIME, type StoreReader } from '../../store/contract.ts';
import { DAY } from '../../store/tallies/time-buckets.ts';
import type { Limits } from '../asking/limits.ts';
import { Text, Time } from '../asking/schemas.ts';
import { isoTime } from '../asking/time-range.ts';
import { counted } from '../rows/in-words.ts';
import type { Finding } from './finding.ts';

const LAPSED_DAYS = 14;
const MOST_LISTED = 5000;

const people = <More extends TProperties>(more: More, description: string) =>
  Type.Object(
    { count: Type.Integer(), rows: Type.Array(Type.Object({ user: Type.String(), team: Text, ...more })) },
    { description: `${description}. The first ${MOST_LISTED} are listed` },
  );

export const Coverage = Type.Object({
  people: Type.Integer({ description: 'In the roster' }),
  silent: people({}, 'Those in the roster of whom nothing is stored'),
  lapsed: people({ last_seen: Time }, `Those in the roster who have sent nothing for ${LAPSED_DAYS} days`),
  too_old: people({ version: Type.String() }, 'Those in the roster whose latest Claude Code sends no command class'),
  unlisted: people({}, 'Senders who are not in the roster'),
});
type Coverage = Static<typeof Coverage>;

/** Null without a roster, and for a token that sees only part of what a person sends. */
export async function coverageOf(store: StoreReader, now: number, limits?: Limits): Promise<Coverage | null> {
  if (limits && (limits.aggregates || limits.filters.some(({ dimension }) => dimension !== 'team'))) return null;
  const roster = await store.roster();
  if (roster.size === 0) return null;

  const lastSeen = new Map<string, number>();
  const clients = new Map<string, Origin>();
  for (const { origin, last } of (await store.senders({ ...ALL_TIME, filters: [] })).sort((a, b) => a.last - b.last)) {
    const { user } = origin;
    if (user) lastSeen.set(user, last);
    if (user && isClaudeCode(origin.service)) clients.set(user, origin);
  }
  const members = [...roster].map(([user, team]) => ({ user, team }));
  const lapsed = members.flatMap((member) => {
    const last = lastSeen.get(member.user) ?? now;
    return last < now - LAPSED_DAYS * DAY ? [{ ...member, last_seen: isoTime(last) }] : [];
  });
  const tooOld = members.flatMap((member) => {
    const version = clients.get(member.user)?.version;
    return version && isOlderThan(version, FIRST_VERSION_WITH_CLASS) ? [{ ...member, version }] : [];
  });
  return {
    people: roster.size,
    silent: listOf(members.filter(({ user }) => !lastSeen.has(user))),
    lapsed: listOf(lapsed),
    too_old: listOf(tooOld),
    unlisted: listOf([...lastSeen.keys()].filter((user) => !roster.has(user)).map((user) => ({ user, team: null }))),
  };
}

const listOf = <Row extends { user: string }>(rows: Row[]) => ({
  count: rows.length,
  rows: rows.sort((a, b) => (a.user < b.user ? -1 : 1)).slice(0, MOST_LISTED),
});

export function coverageFindings(coverage: Coverage | null): Finding[] {
  if (!coverage || coverage.silent.count === 0) return [];
  const { people, silent } = coverage;
  return [
    {
      code: 'roster_silent',
      level: 'note',
      message: `Nothing has arrived from ${silent.count} of ${counted(people, 'person', 'people')} in the roster; /api/v1/status lists them under coverage.`,
      fix: 'Deploy `toolscope env --scope managed`. People who use an API key or a cloud provider send no email: set OTEL_RESOURCE_ATTRIBUTES=enduser.id=<their name in the roster>.',
    },
  ];
}
