import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Server {
  readonly httpPort: number;
  readonly grpcPort: number;
  /** From starting the process until /healthz said 200. */
  readonly startUpMs: number;
  /** Times a GET until the last byte of its body. Any status but 200 throws. */
  get(path: string): Promise<{ ms: number; body: Buffer }>;
  /** The process's peak resident memory so far, threads included. Null where there is no /proc. */
  peakBytes(): number | null;
  /** What the process has sent to the disk so far. Null likewise. */
  writtenBytes(): number | null;
  stop(): Promise<void>;
}

const startUpLimitMs = 120_000;

/** Runs a Node program that takes `--http-port` and `--grpc-port`, on loopback, and waits until it is ready. */
export async function startServer(args: readonly string[]): Promise<Server> {
  const [httpPort, grpcPort] = await Promise.all([freePort(), freePort()]);
  const began = performance.now();
  const ports = ['--http-port', String(httpPort), '--grpc-port', String(grpcPort)];
  const child = spawn(process.execPath, [...args, ...ports], { stdio: ['ignore', 'ignore', 'inherit'] });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'exit').then(() => process.off('exit', kill));

  async function get(path: string) {
    const asked = performance.now();
    const response = await fetch(`http://127.0.0.1:${httpPort}${path}`);
    const body = Buffer.from(await response.arrayBuffer());
    if (response.status !== 200) throw new Error(`GET ${path}: ${response.status} ${body}`);
    return { ms: performance.now() - asked, body };
  }

  function fromProc(file: string, figure: RegExp, unit: number) {
    if (process.platform !== 'linux' || child.exitCode !== null || child.signalCode !== null) return null;
    return Number(figure.exec(readFileSync(`/proc/${child.pid}/${file}`, 'utf8'))?.[1]) * unit;
  }

  while (!(await get('/healthz').catch(() => false))) {
    if (child.exitCode !== null || performance.now() - began > startUpLimitMs) {
      kill();
      throw new Error(`Did not start: ${args.join(' ')}`);
    }
    await sleep(10);
  }

  return {
    httpPort,
    grpcPort,
    startUpMs: performance.now() - began,
    get,
    peakBytes: () => fromProc('status', /VmHWM:\s*(\d+)/, 1024),
    writtenBytes: () => fromProc('io', /^write_bytes: (\d+)/m, 1),
    async stop() {
      child.kill('SIGTERM');
      await exited;
    },
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
