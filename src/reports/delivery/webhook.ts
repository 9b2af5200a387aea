import { createHmac } from 'node:crypto';
import { type Attempt, type Send, Undelivered } from './letter.ts';

/** `Retry-After` is seconds or a date (RFC 9110, 10.2.3). */
function retryAfterMs(header: string | null, now: number): number {
  const ms = /^\d+$/.test(header ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - now;
  return Math.max(ms || 0, 0);
}

/** Only a 2xx is a delivery. A redirect is not followed, and the reply's body is not read. */
export async function post(url: string, body: string, { now, signal }: Attempt, headers = {}): Promise<undefined> {
  const response = await fetch(url, {
    method: 'POST',
    body,
    signal,
    redirect: 'manual',
    headers: { 'content-type': 'application/json', 'user-agent': 'toolscope', ...headers },
  }).catch(({ cause }) => {
    throw new Undelivered(`the server cannot be reached${cause?.code ? ` (${cause.code})` : ''}`);
  });
  await response.body?.cancel().catch(() => {});
  if (response.ok) return;
  throw new Undelivered(
    `the server answered ${response.status}`,
    retryAfterMs(response.headers.get('retry-after'), now),
  );
}

/** Signed as the Standard Webhooks specification says, so that its libraries can verify it. */
export function toWebhook(url: string, secret: string): Send {
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  return ({ type, time, data }, attempt) => {
    const body = JSON.stringify({ type, timestamp: time, data });
    const seconds = String(Math.floor(attempt.now / 1000));
    const signature = createHmac('sha256', key).update(`${attempt.id}.${seconds}.${body}`).digest('base64');
    const headers = { 'webhook-id': attempt.id, 'webhook-timestamp': seconds, 'webhook-signature': `v1,${signature}` };
    return post(url, body, attempt, headers);
  };
}
