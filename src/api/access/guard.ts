import type { Socket } from 'node:net';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Access } from '../../config/access-of.ts';
import type { Limits } from '../../insights/asking/limits.ts';
import type { Sink } from '../../otlp/receivers/sink.ts';
import { ANOTHER_ACCOUNT, Refusal } from '../../otlp/refusal.ts';
import { Problem } from '../../runtime/problem.ts';
import type { Person } from './grants.ts';
import { Keyring } from './keyring.ts';
import { canTellAccounts, isOwnAccount } from './own-account.ts';
import { assertSameOrigin } from './same-origin.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Set by the routes that hand `request.limits` to `answer`. Every other route refuses a limited token. */
    appliesLimits?: boolean;
  }
  interface FastifyRequest {
    limits?: Limits | undefined;
    /** Who has signed in, where no token was sent. */
    person?: Person | undefined;
  }
}

/** The routes that hold no data: the health check, the API's documentation, signing in, and the dashboard's files. */
const PUBLIC_ROUTE =
  /^\/(\*|healthz|readyz|docs(\/.*)?|auth\/(sign-in|sign-out|callback)|assets\/.*|index\.html|favicon\.\w+)?$/;
const OTLP_ROUTE = /^\/v1\/(traces|logs|metrics)$/;

/** Says whether a connection may use a door that has no tokens. */
export function connectionCheck({ isForAnyone }: Access): (socket: Socket) => Promise<boolean> {
  return isForAnyone || !canTellAccounts() ? async () => true : isOwnAccount;
}

interface Doorkeepers {
  readonly sink?: Pick<Sink, 'refused'>;
  readonly signedIn?: ((request: FastifyRequest) => Person | undefined) | undefined;
}

/** Guards every route that is added after this, and lists them. One that is not known to be public needs a read token. */
export function addGuard(app: FastifyInstance, access: Access, { sink, signedIn }: Doorkeepers = {}) {
  const routes: { method: string; url: string }[] = [];
  app.addHook(
    'onRoute',
    ({ method, url }) => void routes.push(...[method].flat().map((each) => ({ method: each, url }))),
  );
  const [senders, readers] = [new Keyring(access.ingest), new Keyring(access.read)];
  const mayConnect = connectionCheck(access);
  app.decorateRequest('limits', undefined);
  app.decorateRequest('person', undefined);
  app.addHook('onRequest', async (request, reply) => {
    // The route that matched, and not the path as it was sent, which has many spellings.
    const { url: route, config } = request.routeOptions;
    if (route === undefined || PUBLIC_ROUTE.test(route)) return;
    const isExport = OTLP_ROUTE.test(route);
    if (isExport ? senders.isOpen : readers.isOpen && !access.signOn) {
      assertSameOrigin(request.headers, access.names);
      if (await mayConnect(request.socket)) return;
      if (isExport) sink?.refused(new Refusal('forbidden', ANOTHER_ACCOUNT));
      throw new Problem('forbidden', ANOTHER_ACCOUNT);
    }
    // The receivers check ingest tokens themselves, in the same way for both transports.
    if (isExport) return;

    const { authorization } = request.headers;
    // A token comes first, unless it is for a proxy in front.
    if (!/^Bearer /i.test(authorization ?? '')) request.person = signedIn?.(request);
    const grant = request.person ?? readers.find(authorization);
    if (!grant) {
      if (signedIn) reply.header('toolscope-sign-in', 'auth/sign-in');
      throw new Problem('unauthenticated', whyRefused(authorization, senders));
    }
    if (grant.limits && !config.appliesLimits) throw new Problem('forbidden', `${route} needs a token without limits`);
    request.limits = grant.limits;
  });
  return routes;
}

function whyRefused(authorization: string | undefined, senders: Keyring<{ token: string }>): string {
  if (!/^Bearer +\S/i.test(authorization ?? '')) return 'send a read token as "Authorization: Bearer <token>"';
  return senders.find(authorization)
    ? 'that is an ingest token, which cannot read'
    : 'that token is not one of this service; check that all of it was copied';
}
