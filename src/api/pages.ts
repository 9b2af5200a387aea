import { dirname, join } from 'node:path';
import fastifyStatic from '@fastify/static';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import { packageFile, VERSION } from '../runtime/package-files.ts';

/** Telemetry is untrusted text: even if some became markup, it could neither run nor send anything. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

/** Serves the files that Vite builds from `src/web/`, at `/`. */
export async function addDashboard(app: FastifyInstance): Promise<void> {
  await app.register(async (scope) => {
    scope.addHook('onSend', async (request, reply) => {
      reply.headers({
        'content-security-policy': POLICY,
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'no-referrer',
        // An asset has a hash of its content in its name.
        'cache-control': request.url.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
      });
    });
    const root = join(dirname(packageFile('#package')), 'dist', 'web');
    await scope.register(fastifyStatic, { root, wildcard: false, suppressWarning: true });
  });
}

/** Serves `/docs` and `/docs/json` for the routes that are added after this. */
export async function addOpenApi(app: FastifyInstance): Promise<void> {
  const description = 'Which commands Claude Code runs, where people wait, what is blocked and what fails.';
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'toolscope', version: VERSION, description },
      components: { securitySchemes: { readToken: { type: 'http', scheme: 'bearer' } } },
      security: [{}, { readToken: [] }],
    },
  });
  await app.register(swaggerUi, { routePrefix: '/docs', staticCSP: true, theme: { title: 'toolscope API' } });
}
