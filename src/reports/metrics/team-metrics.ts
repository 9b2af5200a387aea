import { Counter, Registry } from 'prom-client';
import { saved } from '../documents.ts';
import type { ReportHost } from '../host.ts';
import { COUNTERS, TEAM_MARKS_ID, teamMarks } from './team-marks.ts';

export async function teamMetrics(host: ReportHost): Promise<Registry> {
  const { marks, hasMoved } = await host.ask(teamMarks, {});
  // A store that is full must still be seen to be so. The marks are saved at a later scrape.
  if (hasMoved) await host.store.putDocuments([saved('counter_marks', TEAM_MARKS_ID, marks)]).catch(() => {});
  const registry = new Registry();
  for (const [name, help] of Object.entries(COUNTERS)) {
    const options = { name: `toolscope_${name}_total`, help, labelNames: ['team'] };
    const counter = new Counter({ ...options, registers: [registry] });
    for (const [team, counters] of Object.entries(marks)) counter.inc({ team }, counters[name] ?? 0);
  }
  return registry;
}
