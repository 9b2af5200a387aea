import type { FastifyInstance } from 'fastify';
import type { Access } from '../../config/access-of.ts';
import type { Limits } from '../../insights/asking/limits.ts';
import { Problem } from '../../runtime/problem.ts';
import { Keyring } from './keyring.ts';
import { assertSameOrigin } from './same-origin.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Set by the routes that hand `request.limits` to `answer`. Every other route refuses a limited token. */
    appliesLimits?: boolean;
  }
  interface FastifyRequest {
    limits?: Limits | undefined;
  }
}

/** The routes that hold no data: the health check, the API's documentation, and the dashboard's files. */
const PUBLIC_ROUTE = /^\/(\*|healthz|docs(\/.*)?|assets\/.*|index\.html|favicon\.\w+)?$/;
const OTLP_ROUTE = /^\/v1\/(traces|logs|metrics)$/;

/** Guards every route that is added after this. One that is not known to be public needs a read token. */
export function addGuard(app: FastifyInstance, { ingest, read, names }: Access): void {
  const readers = new Keyring(read);
  app.decorateRequest('limits', undefined);
  app.addHook('onRequest', async (request) => {
    // The route that matched, and not the path as it was sent, which has many spellings.
    const { url: route, config } = request.routeOptions;
    if (route === undefined || PUBLIC_ROUTE.test(route)) return;
    // The receivers check ingest tokens themselves, in the same way for both transports.
    const isExport = OTLP_ROUTE.test(route);
    if (isExport ? ingest.length === 0 : readers.isOpen) return assertSameOrigin(request.headers, names);
    if (isExport) return;

    const grant = readers.find(request.headers.authorization);
    if (!grant) throw new Problem('unauthenticated', 'send a read token as "Authorization: Bearer <token>"');
    if (grant.limits && !config.appliesLimits) throw new Problem('forbidden', `${route} needs a token without limits`);
    request.limits = grant.limits;
  });
}
