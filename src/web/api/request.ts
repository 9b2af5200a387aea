import type { Route } from './answers.ts';

export type Params = Readonly<Record<string, string | number | readonly string[] | undefined>>;

export interface Request<R extends Route = Route> {
  readonly route: R;
  /** `id` goes in the path. */
  readonly params?: Params;
  readonly body?: unknown;
}

/** Why there is no answer. The status is 0 when the service was not reached. */
export class Refusal extends Error {
  readonly status: number;
  /** Where to sign in, if the service has a sign-on. */
  readonly signIn: string | null;

  constructor(status: number, message: string, signIn: string | null = null) {
    super(message);
    this.status = status;
    this.signIn = signIn;
  }
}

const TOKEN_KEY = 'toolscope.token';

/** The read token lasts as long as the tab, and is never part of an address. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  set(value: string | null, next?: string) {
    if (value === null) sessionStorage.removeItem(TOKEN_KEY);
    else sessionStorage.setItem(TOKEN_KEY, value);
    if (next) location.assign(next);
    else location.reload();
  },
};

export const signOut = () => fetch('auth/sign-out', { method: 'POST' }).finally(() => location.reload());

export function queryOf(params: Params): string {
  const pairs = Object.entries(params).flatMap(([name, value = []]) => [value].flat().map((each) => [name, `${each}`]));
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : '';
}

/** Rejects with a Refusal unless the service answers. */
export async function send({ route, params = {}, body }: Request, signal?: AbortSignal): Promise<Response> {
  const { id = '', ...query } = params;
  const bearer = token.get();
  const response = await fetch(`api/v1${route.replace(':id', encodeURIComponent(`${id}`))}${queryOf(query)}`, {
    signal,
    headers: { ...(bearer && { authorization: `Bearer ${bearer}` }), 'content-type': 'application/json' },
    ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
  }).catch(() => {
    throw new Refusal(0, 'The service did not answer. Is it still running?');
  });
  if (response.ok) return response;
  const { message = `the answer had status ${response.status}` } = await response.json().catch(() => ({}));
  // A session has ended: the page that loads asks to sign in again.
  if (response.status === 401 && route !== '/access') location.reload();
  throw new Refusal(response.status, message, response.headers.get('toolscope-sign-in'));
}
