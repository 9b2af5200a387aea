import { outcome } from '../insights/advice/outcome.ts';
import type { Outbox } from './delivery/outbox.ts';
import { saved, timedId } from './documents.ts';
import { askDocuments, type ReportHost } from './host.ts';
import { report } from './questions.ts';
import { makeRuns, type Schedule } from './schedule.ts';

/**
 * Makes the latest run that is due and not yet made, and resolves with the time of the next. The runs, their deliveries
 * and the schedule's progress are saved together, so a crash neither loses nor repeats them.
 */
export async function runSchedule(schedule: Schedule, outbox: Outbox, host: ReportHost): Promise<number> {
  const { name } = schedule;
  const now = host.now();
  const progress = saved('report_schedule', name, { name, done_until: now });
  const [known] = await askDocuments(host, 'report_schedule', name);
  const isAhead = known !== undefined && known.done_until > now;
  if (isAhead) host.warn({ name }, 'a schedule had run up to a time that lies ahead; it goes on from now');
  if (!known || isAhead) await host.store.putDocuments([progress]);
  const next = schedule.next(Math.min(known?.done_until ?? now, now));
  if (next > now) return next;

  const due = Math.max(next, schedule.latest(now));
  // After the clock went back a run can fall due twice. It is made again only if the first was made ahead of its time.
  const [earlier] = await askDocuments(host, 'report_run', timedId(due, name));
  if (earlier && Date.parse(earlier.time) <= now) {
    await host.store.putDocuments([progress]);
    return schedule.next(now);
  }
  const made = await makeRuns(
    schedule,
    { trigger: 'schedule', due, now },
    {
      report: (query) => host.ask(report, query),
      outcome: (query, settings) => host.ask(outcome, query, settings),
    },
  );
  const contents = made.map((each) => saved('report_content', each.run.id, each.report));
  await outbox.add(
    made.map(({ run }) => run),
    [...contents, progress],
  );
  return schedule.next(now);
}
