import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { flagOf } from '../../src/config/options.ts';
import { clientOf } from './client.ts';
import { scratch } from './scratch.ts';

export const CLI = fileURLToPath(new URL('../../dist/src/cli.js', import.meta.url));

/** Settings, such as a service's `store`, as flags. */
export const flagsOf = (settings) => Object.entries(settings).flatMap(([name, value]) => [flagOf(name), String(value)]);

/** A throw-away home, and nothing of the user's own settings. */
const environment = (env) => ({ PATH: process.env.PATH, HOME: scratch(), TOOLSCOPE_MANAGED_DIR: scratch(), ...env });

/** Runs the built command line to its end. */
export function toolscope(args: string[], { env = {}, cwd = scratch() } = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const options = { env: environment(env), cwd, maxBuffer: 2 ** 28, timeout: 180_000 };
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
    );
  });
}

/** Runs `toolscope serve` as a process of its own, on free ports, until the test ends. */
export async function spawnService(args: string[], { env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, 'serve', '--http-port', '0', '--grpc-port', '0', ...args], {
    env: environment(env),
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (text) => {
      output[name] += text;
    });
  }
  const exited = once(child, 'close').then(([code]) => code);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  await Promise.race([once(child.stdout, 'data'), exited]);
  const [, httpPort, grpcPort] = /:(\d+) \(gRPC on port (\d+)\)/.exec(output.stdout) ?? [];
  if (!httpPort) throw new Error(`toolscope did not start: ${output.stderr}`);
  return { ...clientOf(Number(httpPort), Number(grpcPort)), child, exited, output };
}
