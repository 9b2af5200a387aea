import { randomBytes } from 'node:crypto';
import cookies from '@fastify/cookie';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import * as oidc from 'openid-client';
import type { SignOn } from '../../config/access-of.ts';
import { PROBLEM_STATUSES, Problem } from '../../runtime/problem.ts';
import { fetchByProxy } from '../../runtime/proxy.ts';
import { HOUR } from '../../store/tallies/time-buckets.ts';
import { type Person, personOf } from './grants.ts';

const MOST_SESSIONS = 100_000;
const SIGN_IN_SECONDS = 600;
/** A page of the dashboard to come back to. It has to fit in a cookie. */
const PLACE = /^#\/[!-~]{0,1000}$/;

/** Adds `/auth/*`. The function that it returns says whose session a request is in. Sessions are kept in memory. */
export async function addSignOn(
  app: FastifyInstance,
  settings: SignOn,
  pseudonymKey: string | null,
  now: () => number,
) {
  const { site, issuer, client_id, client_secret, scopes, session_hours } = settings;
  const secure = site.protocol === 'https:';
  // The prefix keeps a neighbouring domain from setting them (RFC 6265bis, 4.1.3.2).
  const [SESSION, SIGN_IN] = [`${secure ? '__Host-' : ''}toolscope`, `${secure ? '__Host-' : ''}toolscope-sign-in`];
  await app.register(cookies, { parseOptions: { path: '/', httpOnly: true, sameSite: 'lax', secure } });
  const sessions = new LRUCache<string, { person: Person; ends: number }>({ max: MOST_SESSIONS });
  const callback = new URL('auth/callback', site).href;

  // Asked at the first sign-in, so that a provider which is down stops neither ingest nor tokens.
  let provider: oidc.Configuration | undefined;
  async function discovered() {
    provider ??= await oidc.discovery(new URL(issuer), client_id, client_secret, undefined, {
      execute: [oidc.enableNonRepudiationChecks, ...(issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [])],
      [oidc.customFetch]: (url, init) => fetchByProxy(url, init as RequestInit),
    });
    return provider;
  }

  function assertOurPage({ headers: { origin = site.origin } }: FastifyRequest): void {
    if (origin !== site.origin)
      throw new Problem('forbidden', 'a web page from another origin may not use this service');
  }

  await app.register(async (scope) => {
    const hidden = { schema: { hide: true } };
    scope.addHook(
      'onSend',
      async (_, reply) => void reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' }),
    );
    // A person reads these, in the browser.
    scope.setErrorHandler((error: Error & { error?: string }, request, reply) => {
      const cause = error.error ?? (error.cause instanceof Error ? error.cause : error).message;
      request.log.warn({ cause }, 'a sign-in failed');
      const isRefused =
        error instanceof oidc.ClientError ||
        error instanceof oidc.AuthorizationResponseError ||
        error instanceof oidc.ResponseBodyError;
      const status = PROBLEM_STATUSES[error instanceof Problem ? error.kind : isRefused ? 'forbidden' : 'unavailable'];
      // What came in the address is not repeated, since anyone can write a link.
      const said = error instanceof oidc.AuthorizationResponseError ? 'your provider refused it' : cause;
      return reply.code(status).type('text/plain').send(`Signing in failed: ${said}.\n\nStart again at ${site.href}\n`);
    });

    scope.get<{ Querystring: { to?: string } }>('/auth/sign-in', hidden, async ({ query: { to = '' } }, reply) => {
      const [verifier, state, nonce] = [oidc.randomPKCECodeVerifier(), oidc.randomState(), oidc.randomNonce()];
      const address = oidc.buildAuthorizationUrl(await discovered(), {
        redirect_uri: callback,
        scope: [...new Set(['openid', ...scopes])].join(' '),
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
        state,
        nonce,
      });
      const begun = [verifier, state, nonce, PLACE.test(to) ? to : ''].join(' ');
      return reply.setCookie(SIGN_IN, begun, { maxAge: SIGN_IN_SECONDS }).redirect(address.href);
    });

    scope.get('/auth/callback', hidden, async (request, reply) => {
      const [pkceCodeVerifier, expectedState, expectedNonce, to = ''] = request.cookies[SIGN_IN]?.split(' ') ?? [];
      reply.clearCookie(SIGN_IN);
      if (!pkceCodeVerifier || !expectedState || !expectedNonce)
        throw new Problem('forbidden', 'it was not begun in this browser at this address, or took over ten minutes');
      const config = await discovered();
      const address = new URL(new URL(request.url, site).search, callback);
      const tokens = await oidc.authorizationCodeGrant(config, address, {
        pkceCodeVerifier,
        expectedState,
        expectedNonce,
      });
      const identity = tokens.claims() as oidc.IDToken;
      const more =
        config.serverMetadata().userinfo_endpoint &&
        (await oidc.fetchUserInfo(config, tokens.access_token, identity.sub));
      const person = personOf({ ...(more || {}), ...identity }, settings, pseudonymKey);

      const id = randomBytes(32).toString('base64url');
      sessions.delete(request.cookies[SESSION] ?? '');
      sessions.set(id, { person, ends: now() + session_hours * HOUR });
      reply.setCookie(SESSION, id, { maxAge: Math.ceil(session_hours * 3600) });
      return reply.redirect(site.href + (PLACE.test(to) ? to : ''));
    });

    scope.post('/auth/sign-out', hidden, async (request, reply) => {
      assertOurPage(request);
      sessions.delete(request.cookies[SESSION] ?? '');
      return reply.clearCookie(SESSION).code(204).send();
    });
  });

  return (request: FastifyRequest): Person | undefined => {
    const session = sessions.get(request.cookies[SESSION] ?? '');
    if (!session || session.ends <= now()) return undefined;
    assertOurPage(request);
    return session.person;
  };
}
