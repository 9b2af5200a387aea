import { generateSessions } from '../../src/demo/model/generate-sessions.ts';
import { loadedDatabase } from '../loaded-database.ts';
import { rangeParameters } from '../question.ts';
import { atMost, median, milliseconds, number, type Section } from '../section.ts';

const runs = 3;
const rules = 2000;
const calls = 100_000;

/** A file that has grown for months: commands as they were approved, prefixes, wildcards, paths and domains. */
function grownSettings(commands: readonly string[]) {
  const kinds = [
    (n: number) => `Bash(${commands[n % commands.length]})`,
    (n: number) => `Bash(${commands[n % commands.length]?.split(' ', 3).join(' ')} *)`,
    (n: number) => `Bash(npm run task${n}:*)`,
    (n: number) => `Bash(git * topic-${n})`,
    (n: number) => (n % 2 ? `Edit(src/part${n}/**)` : `Read(~/notes/**/*.e${n})`),
    (n: number) => (n % 4 ? `WebFetch(domain:site${n}.example.com)` : `mcp__server${n}__search`),
  ];
  const all = Array.from({ length: rules }, (_, n) => kinds[n % kinds.length]?.(n));
  const deny = ['Bash(sudo *)', 'Bash(git push --force *)', 'Read(./.env)', 'Read(**/*.pem)'];
  return { permissions: { allow: all.slice(deny.length), deny } };
}

/** An audit of a long settings file, against a replay of a short one over the same calls. */
export const audit: Section = {
  name: 'audit',
  prepare: (bench) => bench.trafficFile(),
  async *run(bench) {
    const times: number[] = [];
    const commands = new Set<string>();
    for (const { turns } of generateSessions(bench.traffic)) {
      for (const call of turns.flatMap((turn) => turn.calls)) {
        times.push(call.start);
        if (call.command && commands.size < rules) commands.add(call.command.text);
      }
    }
    const count = Math.min(calls, times.length);
    const range = rangeParameters({ to: Math.ceil(times.sort((a, b) => a - b)[count - 1] as number) + 1 });
    const long = grownSettings([...commands]);
    const short = { permissions: { ...long.permissions, allow: long.permissions.allow.slice(0, 20) } };

    yield await bench.withToolscope((await loadedDatabase(bench)).path, async ({ httpPort }) => {
      const timed = async (route: string, settings: object) => {
        const url = `http://127.0.0.1:${httpPort}/api/v1/advice/${route}?${range}`;
        const start = performance.now();
        const response = await fetch(url, { method: 'POST', body: JSON.stringify(settings) });
        const text = await response.text();
        if (!response.ok) throw new Error(`POST ${url}: ${text}`);
        return performance.now() - start;
      };
      const [replays, audits] = [[], []] as [number[], number[]];
      for (let run = 0; run <= runs; run++) {
        replays.push(await timed('simulate', short));
        audits.push(await timed('audit', long));
      }
      const [replayMs, auditMs] = [median(replays.slice(1)), median(audits.slice(1))];
      return {
        work: `An audit of ${number(rules)} rules over ${number(count)} calls, against a replay of 24 rules`,
        measured: `${milliseconds(auditMs)} against ${milliseconds(replayMs)}`,
        ...atMost(auditMs / replayMs, 3),
      };
    });
  },
};
