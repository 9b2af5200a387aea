import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { atLeast, atMost, median, number, type Section } from '../section.ts';
import { writeTranscripts } from '../traffic/transcripts.ts';
import { toolscopeCli, type Workbench } from '../workbench.ts';

const ccusage = fileURLToPath(new URL('../../../node_modules/ccusage/dist/index.js', import.meta.url));
const BYTES = 500e6;
const rounds = 3;

/** Reads and parses every line, and does nothing with it. */
const PARSE = `
  const folder = path.join(process.env.HOME, '.claude');
  for (const name of fs.readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.jsonl')))
    for await (const line of readline.createInterface(fs.createReadStream(path.join(folder, name)))) JSON.parse(line);`;
const SAY_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("\\n"+process.resourceUsage().maxRSS))';

/** `toolscope scan` in a home that has only generated transcripts. */
export const scan: Section = {
  name: 'scan',
  async *run(bench) {
    const { home, calls, bytes } = homeWith(bench, BYTES);
    const runs = { ours: [] as Run[], parsing: [] as Run[], ccusage: [] as Run[] };
    for (let round = 0; round < rounds; round++) {
      runs.ours.push(await scanned(home, calls));
      runs.parsing.push(await timed(home, ['--input-type=module', '-e', PARSE]));
      runs.ccusage.push(await timed(home, [ccusage, 'daily', '--offline']));
    }
    const seconds = (name: keyof typeof runs) => median(runs[name].map((run) => run.seconds));
    yield {
      work: `\`scan\` of ${number(bytes / 1e6)} MB of transcripts, ${number(bytes / calls / 1000)} KB a call`,
      measured: `${number(seconds('ours'))} s; \`ccusage daily --offline\` ${number(seconds('ccusage'))} s`,
      ...atLeast(seconds('ccusage') / seconds('ours'), 3),
    };
    yield {
      work: 'The same, against reading and parsing every line',
      measured: `${number(seconds('parsing'))} s`,
      ...atMost(seconds('ours') / seconds('parsing'), 2),
    };
    bench.clearScratch();
    const large = homeWith(bench, 10 * BYTES);
    const tenfold = await scanned(large.home, large.calls);
    yield {
      work: '`scan` of ten times as much',
      measured: `${number(tenfold.seconds)} s`,
      ...atMost(tenfold.seconds / seconds('ours'), 11),
    };
    const peak = Math.max(...runs.ours.map((run) => run.peakMb));
    yield {
      work: 'Memory of `scan` (peak RSS)',
      measured: `${number(peak)} MB; ${number(tenfold.peakMb)} MB at ten times as much`,
      target: '< 400 MB',
      met: peak < 400,
    };
  },
};

type Run = Awaited<ReturnType<typeof timed>>;

function homeWith(bench: Workbench, bytes: number) {
  const home = bench.scratch('home');
  mkdirSync(join(home, 'managed'), { recursive: true });
  return { home, ...writeTranscripts(join(home, '.claude'), bytes, bench.traffic.end) };
}

async function scanned(home: string, calls: number): Promise<Run> {
  const run = await timed(home, [toolscopeCli, 'scan', '--json']);
  const counted = JSON.parse(run.stdout).total.calls;
  if (counted !== calls) throw new Error(`scan counted ${counted} calls of ${calls}`);
  return run;
}

async function timed(home: string, args: string[]) {
  const env = { PATH: process.env.PATH, HOME: home, TOOLSCOPE_MANAGED_DIR: join(home, 'managed') };
  const began = performance.now();
  const options = { cwd: home, env, maxBuffer: 2 ** 28 };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--import', SAY_PEAK, ...args], options);
  const peakMb = (Number(stderr.trim().split('\n').at(-1)) * 1024) / 1e6;
  return { stdout, seconds: (performance.now() - began) / 1000, peakMb };
}
