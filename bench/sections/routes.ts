import { loadedDatabase } from '../loaded-database.ts';
import { allData, pathOf, rangeParameters, thirtyDays } from '../question.ts';
import { atMost, median, milliseconds, type Section } from '../section.ts';
import type { Server } from '../servers/start-server.ts';

const warmUps = 3;
const runs = 9;

/** The dashboard's other routes, against the headline query over all data. */
export const routes: Section = {
  name: 'routes',
  prepare: (bench) => bench.trafficFile(),
  async *run(bench) {
    const { traffic } = bench;
    const paths = {
      'First page of `/sessions`': (variant: number) =>
        `/api/v1/sessions?${rangeParameters(allData(traffic, variant))}`,
      '30 days of `/usage`': (variant: number) => `/api/v1/usage?${rangeParameters(thirtyDays(traffic, variant))}`,
    };
    yield* await bench.withToolscope((await loadedDatabase(bench)).path, async (server) => {
      const headline = await medianMs(server, (variant) => pathOf(allData(traffic, variant)));
      const rows = [];
      for (const [work, path] of Object.entries(paths)) {
        const ms = await medianMs(server, path);
        const measured = `${milliseconds(ms)} against ${milliseconds(headline)}`;
        rows.push({ work: `${work}, against \`/bash/classes\``, measured, ...atMost(ms / headline, 10) });
      }
      return rows;
    });

    const firstPages = async (share: number) =>
      bench.withToolscope((await loadedDatabase(bench, share)).path, async (server) => ({
        '`/events`': await medianMs(server, () => '/api/v1/events'),
        '`/events?name=tool_result`': await medianMs(server, () => '/api/v1/events?name=tool_result'),
      }));
    const [tenth, whole] = [await firstPages(0.1), await firstPages(1)];
    for (const page of Object.keys(whole) as (keyof typeof whole)[]) {
      yield {
        work: `First page of ${page}, against a tenth of the data`,
        measured: `${milliseconds(whole[page])} against ${milliseconds(tenth[page])}`,
        ...atMost(whole[page] / tenth[page], 2),
      };
    }
  },
};

async function medianMs(server: Server, path: (variant: number) => string): Promise<number> {
  const times = [];
  for (let variant = 0; variant < warmUps + runs; variant++) times.push((await server.get(path(variant))).ms);
  return median(times.slice(warmUps));
}
