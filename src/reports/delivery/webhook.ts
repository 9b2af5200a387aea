import { createHmac } from 'node:crypto';
import { Problem } from '../../runtime/problem.ts';
import { fetchByProxy } from '../../runtime/proxy.ts';
import { type Attempt, type Send, Undelivered } from './letter.ts';

/** `Retry-After` is seconds or a date (RFC 9110, 10.2.3). */
function retryAfterMs(header: string | null, now: number): number {
  const ms = /^\d+$/.test(header ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - now;
  return Math.max(ms || 0, 0);
}

/** The client errors that time can cure. A 407 is the proxy's, and says nothing of the destination. */
const PASSING = [407, 408, 409, 423, 425, 429];
const isPermanent = (status: number) =>
  status === 301 || status === 308 || (status >= 400 && status < 500 && !PASSING.includes(status));

/** Slack names the cause in one word, such as `channel_is_archived`. Any other text could repeat a secret. */
async function causeIn({ body }: Response): Promise<string> {
  const reader = body?.getReader();
  const first = await reader?.read().catch(() => undefined);
  await reader?.cancel().catch(() => {});
  const text = new TextDecoder().decode(first?.value?.subarray(0, 100)).trim();
  return /^[a-z]{2,20}(_[a-z]{1,20}){1,7}$/.test(text) ? ` (${text})` : '';
}

/** Only a 2xx is a delivery. A redirect is not followed. */
export async function post(url: string, body: string, { now, signal }: Attempt, headers = {}): Promise<undefined> {
  const response = await fetchByProxy(url, {
    method: 'POST',
    body,
    signal,
    redirect: 'manual',
    headers: { 'content-type': 'application/json', 'user-agent': 'toolscope', ...headers },
  }).catch((error) => {
    if (error instanceof Problem) throw new Undelivered(error.message);
    throw new Undelivered(`the server cannot be reached${error.cause?.code ? ` (${error.cause.code})` : ''}`);
  });
  if (response.ok) {
    await response.body?.cancel().catch(() => {});
    return;
  }
  throw new Undelivered(`the server answered ${response.status}${await causeIn(response)}`, {
    retryAfterMs: retryAfterMs(response.headers.get('retry-after'), now),
    isPermanent: isPermanent(response.status),
  });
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
