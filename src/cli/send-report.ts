import type { Config } from '../config/options.ts';
import type { Outcome } from '../insights/advice/outcome.ts';
import type { Report } from '../reports/content/report.ts';
import { attempt } from '../reports/delivery/attempt.ts';
import { reportLetter, type Send } from '../reports/delivery/letter.ts';
import { type Delivery, saved } from '../reports/documents.ts';
import { readPlan } from '../reports/plan.ts';
import { makeRuns, type Schedule } from '../reports/schedule.ts';
import { invalid } from '../runtime/problem.ts';
import { withWriter } from '../service/open-configured.ts';
import type { DocumentChange } from '../store/contract.ts';
import { askJson, type Query } from './ask.ts';

/** Makes a schedule's report as if it were due now, and tries each destination once. The schedule itself is not moved. */
export async function sendReport(config: Config, name: string): Promise<void> {
  const schedules = Object.entries(config.schedules ?? {});
  const [, settings] = schedules.find(([each]) => each === name) ?? [];
  if (!settings) {
    const choices = schedules.map(([each]) => each).join(', ');
    throw invalid(
      `there is no schedule "${name}"; ${choices ? `choose from ${choices}` : 'give --config a file with schedules'}`,
    );
  }
  // Only the secrets of its own destinations need be at hand.
  const names = new Set([settings.destinations, ...Object.values(settings.teams ?? {})].flat());
  const used = Object.entries(config.destinations ?? {}).filter(([each]) => names.has(each));
  const destinations = used.length === names.size ? Object.fromEntries(used) : config.destinations;
  const plan = readPlan({ url: config.url, destinations, schedules: { [name]: settings } }, process.env);
  if (used.length === 0) throw invalid(`schedules.${name} has no destinations`);

  const [schedule, now] = [plan.schedules[0] as Schedule, Date.now()];
  const ask = {
    report: (query: object) => askJson<Report>(config, '/report', query as Query),
    outcome: (query: object, body: object) => askJson<Outcome>(config, '/advice/outcome', query as Query, body),
  };
  const changes: DocumentChange[] = [];
  for (const { run, report } of await makeRuns(schedule, { trigger: 'manual', due: now, now }, ask)) {
    const letter = reportLetter(run, report, undefined);
    const deliveries = await Promise.all(
      run.deliveries.map(async (each): Promise<Delivery> => {
        const { delivery } = await attempt(each, letter, plan.destinations.get(each.destination) as Send, Date.now);
        return delivery.state === 'pending' ? { ...delivery, state: 'failed', next_attempt: null } : delivery;
      }),
    );
    for (const { destination, state, error } of deliveries)
      console.log(`${destination}${run.team ? ` (${run.team})` : ''}: ${state}${error ? `: ${error}` : ''}`);
    if (deliveries.some(({ state }) => state !== 'delivered')) process.exitCode = 1;
    changes.push(saved('report_run', run.id, { ...run, deliveries }), saved('report_content', run.id, report));
  }
  // The API only reads, so a run that was made through it is not stored.
  if (!config.url) await withWriter(config, (store) => store.putDocuments(changes));
}
