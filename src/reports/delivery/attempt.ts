import { randomUUID } from 'node:crypto';
import { isoTime } from '../../insights/asking/time-range.ts';
import { DAY, HOUR } from '../../store/tallies/time-buckets.ts';
import type { Delivery } from '../documents.ts';
import { type Letter, type Send, Undelivered } from './letter.ts';

const TIMEOUT_MS = 30_000;
const FIRST_WAIT_MS = 30_000;
/** With waits that double up to an hour, these span about a day. */
export const MOST_ATTEMPTS = 30;

export const newDeliveries = (destinations: readonly string[], now: number): Delivery[] =>
  destinations.map((destination) => ({
    id: randomUUID(),
    destination,
    state: 'pending',
    attempts: 0,
    last_attempt: null,
    next_attempt: isoTime(now),
    error: null,
  }));

/** Tries a delivery once, and resolves with its new state and the time until which its destination asked for rest. */
export async function attempt(
  delivery: Delivery,
  letter: Letter,
  send: Send,
  now: () => number,
  stop = new AbortController(),
): Promise<{ delivery: Delivery; heldUntil: number }> {
  const timer = setTimeout(() => stop.abort(new Undelivered(`no answer in ${TIMEOUT_MS / 1000} seconds`)), TIMEOUT_MS);
  const { signal } = stop;
  const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  const tried = { ...delivery, attempts: delivery.attempts + 1, last_attempt: isoTime(now()), next_attempt: null };
  try {
    const remark = await Promise.race([stopped, send(letter, { id: delivery.id, now: now(), signal })]);
    return { delivery: { ...tried, state: remark ? 'partial' : 'delivered', error: remark ?? null }, heldUntil: 0 };
  } catch (thrown) {
    const { code, name } = thrown as NodeJS.ErrnoException;
    const {
      message: error,
      retryAfterMs,
      isPermanent,
    } = thrown instanceof Undelivered ? thrown : new Undelivered(code ?? name);
    const heldUntil = now() + Math.min(retryAfterMs, DAY);
    if (isPermanent || tried.attempts >= MOST_ATTEMPTS)
      return { delivery: { ...tried, state: 'failed', error }, heldUntil };
    const backoff = now() + Math.min(FIRST_WAIT_MS * 2 ** delivery.attempts, HOUR);
    return { delivery: { ...tried, error, next_attempt: isoTime(Math.max(backoff, heldUntil)) }, heldUntil };
  } finally {
    clearTimeout(timer);
  }
}
