import type { Entry } from '../sources/entry.ts';
import { ALL_TIME, type Erasure, type Range } from './contract.ts';

/** Rows that are derived together: those of a session, or those of a user without one. */
export interface Scope extends Range {
  readonly session: string | null;
  readonly user: string | null;
  /** It has records that stay, from which its rows must be made again. */
  readonly isShared: boolean;
}

export const recordKey = ({ time, fingerprint }: Pick<Entry, 'time' | 'fingerprint'>): string =>
  `${time} ${fingerprint}`;

export function scopesOf({ records, sessions, users }: Erasure): Scope[] {
  const loose = new Set([...users, ...records.flat().flatMap(({ session, user }) => (session === null ? [user] : []))]);
  return [
    ...sessions.map(({ id, ...rest }) => ({ ...rest, session: id, user: null })),
    ...[...loose].map((user) => ({
      ...ALL_TIME,
      session: null,
      user,
      isShared: user === null || !users.includes(user),
    })),
  ];
}

export const isIn = ({ session, user }: Scope, entry: Entry): boolean =>
  entry.session === session && (session !== null || entry.origin.user === user);

/** Whether a request has one of some ASCII texts, in any case. */
export function mentionsAny(texts: readonly string[]): (request: Buffer) => boolean {
  const pattern = new RegExp(texts.map((text) => text.replace(/\W/g, '\\$&')).join('|'), 'i');
  return (request) => pattern.test(request.toString('latin1'));
}
