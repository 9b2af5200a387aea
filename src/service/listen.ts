import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { type Config, flagOf, type OptionName } from '../config/options.ts';
import { LIMITS } from '../otlp/limits.ts';
import { invalid } from '../runtime/problem.ts';

export interface Port {
  readonly host: string;
  readonly port: number;
  /** The option that chose it. */
  readonly option: OptionName;
}

export const portsOf = ({ host, http_port, grpc_port }: Config): [http: Port, grpc: Port] => [
  { host, port: http_port, option: 'http_port' },
  { host, port: grpc_port, option: 'grpc_port' },
];

/** Resolves with the port that the server got. */
export async function listen(server: Server, { host, port, option }: Port): Promise<number> {
  try {
    await once(server.listen({ host, port, backlog: 2048 }), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const another = `choose another with ${flagOf(option)}`;
    if (code === 'EADDRINUSE') throw invalid(`port ${port} on ${host} is in use: stop what has it, or ${another}`);
    if (code === 'EACCES') throw invalid(`port ${port} needs privileges: ${another}`);
    throw invalid(`cannot listen on ${host} (${code}): give --host an address of this machine`);
  }
}

/** Tries ports before anything is created, so that a start that fails leaves nothing behind. */
export async function assertFree(ports: readonly Port[]): Promise<void> {
  const servers: Server[] = [];
  try {
    for (const port of ports) {
      const server = createServer((socket) => socket.destroy());
      await listen(server, port);
      servers.push(server);
    }
  } finally {
    await Promise.all(servers.map((server) => once(server.close(), 'close')));
  }
}

/** Call this before the app listens. The function that it returns stops the app, and lets requests in flight finish. */
export function httpCloser(app: FastifyInstance): () => Promise<void> {
  const { server } = app;
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
  });

  return async () => {
    const deadline = performance.now() + LIMITS.stopMs;
    const sweep = setInterval(() => {
      server.closeIdleConnections();
      // Browsers open connections ahead of need, and Node does not count those as idle.
      for (const socket of sockets) if (socket.bytesRead === 0 || performance.now() > deadline) socket.destroy();
    }, 50);
    await Promise.all([new Promise((resolve) => server.close(resolve)), app.close()]);
    clearInterval(sweep);
  };
}
