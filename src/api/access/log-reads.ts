import type { FastifyInstance } from 'fastify';
import { API_PREFIX } from '../questions.ts';

/** The routes whose answers hold no command text. A read of any other is logged. */
const WITHOUT_TEXT = new Set(
  [
    '/bash/classes',
    '/stats',
    '/teams',
    '/usage',
    '/sessions',
    '/environments',
    '/hooks',
    '/alerts',
    '/status',
    '/access',
    '/contents',
  ].map((path) => API_PREFIX + path),
);

/** Logs each answer that may have shown a person who signed in the commands of others, whatever the log's level. */
export function logReads(app: FastifyInstance): void {
  const log = app.log.child({}, { level: 'info' });
  app.addHook('onSend', async ({ person, routeOptions, query, params }, reply) => {
    const route = routeOptions.url ?? '';
    if (!person || person.sees === 'own' || person.sees === 'aggregates') return;
    if (reply.statusCode !== 200 || WITHOUT_TEXT.has(route)) return;
    // What was searched for may be a secret.
    const { search, ...asked } = { ...(query as object), ...(params as object) } as Record<string, unknown>;
    const read = { reader: person.user, sees: person.sees, route, asked, searched: search !== undefined };
    log.info(read, "other people's command text was read");
  });
}
