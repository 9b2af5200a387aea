import { addGuard, connectionCheck } from '../api/access/guard.ts';
import { Keyring } from '../api/access/keyring.ts';
import { logReads } from '../api/access/log-reads.ts';
import { buildApp } from '../api/build-app.ts';
import { addDashboard, addOpenApi } from '../api/pages.ts';
import { addQuestionRoutes } from '../api/question-routes.ts';
import { startReaders } from '../api/readers.ts';
import { accessOf } from '../config/access-of.ts';
import type { Config } from '../config/options.ts';
import { readRoster } from '../config/read-roster.ts';
import { sqliteFile, storeAddress } from '../config/store-address.ts';
import { Ingest } from '../ingest/ingest.ts';
import { grpcReceiver } from '../otlp/receivers/grpc-receiver.ts';
import { httpReceiver } from '../otlp/receivers/http-receiver.ts';
import type { ReportHost } from '../reports/host.ts';
import { METRICS_TYPE, metricsOf } from '../reports/metrics/metrics.ts';
import { readPlan } from '../reports/plan.ts';
import { Reporting } from '../reports/reporting.ts';
import { reportingLock } from '../store/sqlite/reporting-lock.ts';
import { followRoster } from './follow-roster.ts';
import { decidePrivacy, followPrivacy, obeyPrivacy } from './kept-privacy.ts';
import { assertFree, httpCloser, listen, portsOf } from './listen.ts';
import { openConfiguredWriter } from './open-configured.ts';
import { startPruning } from './start-pruning.ts';
import { startUpgrade } from './start-upgrade.ts';
import { addHealthRoutes, StoreHealth } from './store-health.ts';
import { tlsOf } from './tls-of.ts';

export interface Service {
  readonly httpPort: number;
  readonly grpcPort: number;
  /** Every route of the HTTP port. */
  readonly routes: readonly { method: string; url: string }[];
  /** Absent in a worker. */
  readonly reporting: Reporting | undefined;
  /** Stops listening, finishes what is in flight, and closes the store. */
  close(): Promise<void>;
}

/** Puts the parts together. Rejects with a Problem, and leaves nothing running, if it cannot start. */
export async function startService(config: Config, now: () => number = Date.now): Promise<Service> {
  const access = accessOf(config);
  const senders = new Keyring(access.ingest);
  const tls = tlsOf(config);
  const plan = config.role === 'main' ? readPlan(config, process.env) : undefined;
  if (config.roster) readRoster(config.roster);
  const [http, grpc] = portsOf(config);
  await assertFree([http, grpc]);

  /** Run from last to first. */
  const closers: (() => Promise<unknown>)[] = [];
  const close = async () => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    const store = await openConfiguredWriter(config);
    closers.push(() => store.close());
    const changes: string[] = [];
    const privacy = await (config.role === 'main'
      ? decidePrivacy(config, store, (change) => changes.push(change))
      : obeyPrivacy(config, store));
    const readers = startReaders(storeAddress(config), config.query_timeout * 1000);
    closers.push(() => readers.close());
    const ingest = new Ingest(store, {
      privacy,
      queueBytes: config.queue_mb * 2 ** 20,
      mayWrite: (authorization) => senders.admits(authorization),
    });
    closers.push(() => ingest.close());
    if (config.role !== 'main')
      closers.push(await followPrivacy(config, privacy, (changed) => ingest.setPrivacy(changed)));

    const app = buildApp({ logger: { level: config.log_level, stream: process.stderr }, https: tls.https });
    const signedIn =
      access.signOn &&
      (await (await import('../api/access/sign-on.ts')).addSignOn(app, access.signOn, privacy.pseudonymKey, now));
    if (signedIn) logReads(app);
    const routes = addGuard(app, access, { sink: ingest, signedIn });
    for (const change of changes) app.log.warn(change);
    const health = new StoreHealth(store, app.log);
    closers.push(() => health.close());
    ingest.on('failed', (error) => health.failed(error)).on('committed', () => health.stored());
    // The roster comes first, because retention seals each day with the teams that it finds.
    if (config.roster) closers.push(await followRoster(config.roster, privacy.pseudonymKey, store, app.log));
    if (config.role === 'main') {
      const upgrade = startUpgrade(store, app.log);
      closers.push(upgrade.stop);
      closers.push(await startPruning(store, config, now, app.log, upgrade.tried));
    }
    await addOpenApi(app);
    await addDashboard(app);
    addHealthRoutes(app, health);
    await app.register(async (scope) => httpReceiver(scope, ingest));
    addQuestionRoutes(app, health.around(readers.answer), now);
    const host: ReportHost = {
      store,
      lock: config.store === 'clickhouse' ? undefined : reportingLock(sqliteFile(config)),
      now,
      warn: (fields, message) => app.log.warn(fields, message),
      async ask({ path }, query, sent) {
        const { body } = await readers.answer({ path, query: { ...query }, body: sent, format: 'json', now: now() });
        return JSON.parse(new TextDecoder().decode(body));
      },
    };
    const metrics = metricsOf(ingest, () => health.fault(), Object.keys(config.destinations ?? {}), host);
    app.get('/metrics', { schema: { hide: true } }, async (_, reply) => reply.type(METRICS_TYPE).send(await metrics()));
    await Promise.all([app.ready(), readers.warm]);

    const receiver = grpcReceiver(ingest, tls.grpc, senders.isOpen ? connectionCheck(access) : undefined);
    const closeHttp = httpCloser(app);
    closers.push(() => Promise.all([closeHttp(), receiver.close()]));
    const grpcPort = await listen(receiver.listener, grpc);
    const httpPort = await listen(app.server, http);
    const reporting = plan && new Reporting(plan, host);
    if (reporting) closers.push(() => reporting.close());
    return { httpPort, grpcPort, routes, reporting, close };
  } catch (error) {
    await close();
    throw error;
  }
}
