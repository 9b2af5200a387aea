import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Option } from 'commander';

import { serviceUrl } from '../../config/service-url.ts';
import { formatCount } from '../../insights/rows/in-words.ts';
import { invalid } from '../../runtime/problem.ts';
import { command } from '../command.ts';
import { withOwnToken } from '../own-token.ts';
import { untilStopped } from '../until-stopped.ts';

const MOST_CALLS = 1_000_000;

export const demo = command<{ calls: string }>({
  name: 'demo',
  summary: 'Serve a throw-away database of generated traffic',
  options: ['http_port', 'grpc_port', 'allow_unauthenticated'],
  flags: [new Option('--calls <number>', 'How many calls of Claude Code to generate').default('8000', '8000')],
  async run({ http_port, grpc_port, allow_unauthenticated }, flags) {
    const calls = Number(flags.calls);
    if (!Number.isInteger(calls) || calls < 1 || calls > MOST_CALLS)
      throw invalid(`--calls must be from 1 to ${MOST_CALLS}`);
    const stopped = untilStopped();
    const folder = mkdtempSync(join(tmpdir(), 'toolscope-demo-'));
    try {
      const { demoConfig, startDemo } = await import('../../service/start-demo.ts');
      const [config, tokenNote] = withOwnToken({
        ...demoConfig(folder, { http_port, grpc_port }),
        allow_unauthenticated,
      });
      const { httpPort, close } = await startDemo(config, calls);
      const url = serviceUrl({ ...config, http_port: httpPort });
      console.log(
        `toolscope is at ${url} with ${formatCount(calls)} generated calls of Claude Code, which are removed when it stops.${tokenNote}`,
      );
      await stopped;
      await close();
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  },
});
