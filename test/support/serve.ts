import { onTestFinished } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { startService } from '../../src/service/start-service.ts';
import { clientOf } from './client.ts';
import { newStore } from './new-store.ts';

/**
 * Starts the service in this process, on free ports, until the test ends. `settings` are config keys; `store` is that
 * of an earlier service, or a new one. On ClickHouse it starts two.
 */
export async function serve(settings = {}, { store = undefined, now = Date.now } = {}) {
  const named = store ?? (await newStore());
  const start = async (own = {}) => {
    const config = loadConfig({ http_port: 0, grpc_port: 0, ...named, ...settings, ...own }, {});
    const service = await startService(config, now);
    onTestFinished(service.close);
    return {
      ...clientOf(service.httpPort, service.grpcPort),
      store: named,
      close: service.close,
      reporting: service.reporting,
      routes: service.routes,
    };
  };
  const main = await start();
  return named.store === 'clickhouse'
    ? balanced(main, await start({ role: 'worker', http_port: 0, grpc_port: 0 }))
    : main;
}

/** Two services as one: exports go to each in turn, as through a load balancer. */
function balanced(main, worker) {
  let turn = 0;
  const next = () => (turn++ % 2 ? main : worker);
  return {
    ...main,
    async send(...requests) {
      let reply: unknown;
      for (const request of requests) reply = await next().send(request);
      return reply;
    },
    sendProtobuf: (...args) => next().sendProtobuf(...args),
    grpc: (...args) => next().grpc(...args),
    close: () => worker.close().then(main.close),
  };
}
