import { execFile } from 'node:child_process';
import { copyFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { loadedDatabase } from '../loaded-database.ts';
import { milliseconds, number, recordRate, type Section } from '../section.ts';
import { toolscopeCli } from '../workbench.ts';

/** Rebuilding everything would take about as long as loading it did. */
const rebuiltShare = 0.1;

/** The two times when the service is not answering: start-up, and `rebuild`. */
export const restart: Section = {
  name: 'restart',
  prepare: (bench) => bench.trafficFile(),
  async *run(bench) {
    const { calls } = bench.traffic;
    yield await bench.withToolscope((await loadedDatabase(bench)).path, async (server) => {
      const { ms } = await server.get('/api/v1/bash/classes');
      return {
        work: `Start-up at ${number(calls)} calls`,
        measured: `${milliseconds(server.startUpMs)}, then ${milliseconds(ms)} for the first \`/bash/classes\``,
      };
    });

    const { path, acknowledgements } = await loadedDatabase(bench, rebuiltShare);
    const db = bench.scratch('toolscope.db');
    await copyFile(path, db);
    const records = acknowledgements.reduce((sum, each) => sum + each.records, 0);
    const began = performance.now();
    await promisify(execFile)(process.execPath, [toolscopeCli, 'rebuild', '--db', db]);
    const seconds = (performance.now() - began) / 1000;
    yield {
      work: `\`rebuild\` of about ${number(calls * rebuiltShare)} calls`,
      measured: `${number(seconds)} s, ${recordRate(records / seconds)}`,
    };
  },
};
