import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { number, type Row, type Section } from './section.ts';
import { sections } from './sections.ts';
import { Workbench } from './workbench.ts';

const memoryLimitMb = 400;
const names = sections.map((section) => section.name);

const program = new Command('npm run bench --')
  .description('Measures toolscope beside its peers on generated traffic. Needs about 6 GB of disk a million calls.')
  .addArgument(new Argument('[sections...]', 'the sections to run; by default all but clickhouse').choices(names))
  .option('--calls <number>', 'calls in the whole traffic', parseCalls, 2_000_000)
  .option('--keep <folder>', 'keep the traffic and the loaded databases here, and reuse them; "load" loads ours anew')
  .option('--prepare', 'with --keep: make the traffic and load the peers, and time nothing')
  .parse();
const { calls, keep, prepare } = program.opts<{ calls: number; keep?: string; prepare?: boolean }>();
if (prepare && !keep) program.error('error: --prepare needs --keep');
const chosen = sections.filter(({ name, isOptIn }) =>
  program.args.length === 0 ? !isOptIn : program.args.includes(name),
);

const folder = keep ? resolve(process.env.INIT_CWD ?? '.', keep) : mkdtempSync(join(tmpdir(), 'toolscope-bench-'));
if (!keep) process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const bench = new Workbench(folder, calls);
progress(`preparing in ${bench.folder}`);
await Promise.all(chosen.map((section) => section.prepare?.(bench)));
if (prepare) process.exit();

const rows: Row[] = [];
const peaks = new Map<string, number>();
for (const section of chosen) await runSection(section);
if (peaks.size > 0) rows.push(memoryRow());

progress('done');
const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${number(totalmem() / 2 ** 30)} GiB`;
const { users, days } = bench.traffic;
console.log(`
Generated traffic: ${number(calls)} calls by ${number(users)} users over ${days} days.
${hardware}, ${process.platform} ${process.arch}, Node ${process.versions.node}.

| Work | Measured | Ratio | Target | Result |
| --- | --- | --- | --- | --- |
${rows.map(tableLine).join('\n')}`);

/** A section that fails is a row of the table, and the others still run. */
async function runSection(section: Section): Promise<void> {
  progress(section.name);
  bench.peakBytes = null;
  try {
    for await (const row of section.run(bench)) {
      rows.push(row);
      progress(tableLine(row));
    }
  } catch (error) {
    console.error(error);
    rows.push({ work: `Section "${section.name}"`, measured: `failed: ${String(error).split('\n')[0]}`, met: false });
    process.exitCode = 1;
  }
  if (bench.peakBytes !== null) peaks.set(section.name, bench.peakBytes / 1e6);
  bench.clearScratch();
}

function memoryRow(): Row {
  const peak = Math.max(...peaks.values());
  const each = [...peaks].map(([name, megabytes]) => `${name} ${number(megabytes)}`).join(', ');
  return {
    work: 'Server memory throughout (peak RSS)',
    measured: `${number(peak)} MB (${each})`,
    target: `< ${memoryLimitMb} MB`,
    met: peak < memoryLimitMb,
  };
}

function tableLine({ work, measured, ratio = '', target = '', met }: Row): string {
  return `| ${[work, measured, ratio, target, met === undefined ? '' : met ? 'met' : '**missed**'].join(' | ')} |`;
}

function progress(text: string): void {
  console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${text}`);
}

function parseCalls(text: string): number {
  const count = Number(text.replaceAll(/[_,]/g, ''));
  if (!Number.isInteger(count) || count < 1000) throw new InvalidArgumentError('Give a whole number, 1000 or more.');
  return count;
}
