import { checkAlert } from './alerts/check-alert.ts';
import { Outbox } from './delivery/outbox.ts';
import { removed } from './documents.ts';
import { askDocuments, type ReportHost } from './host.ts';
import type { Plan } from './plan.ts';
import { runSchedule } from './run-schedule.ts';

const TICK_MS = 1000;
const RETRY_MS = 60_000;

interface Job {
  readonly name: string;
  /** Resolves with when it is next due. */
  run(): Promise<number>;
  due: number;
}

/**
 * Runs schedules, alerts and deliveries; only one process of a store may. It looks at the clock each second and sets no
 * long timer, so a machine that slept catches up at once. Jobs take turns, and so hold at most one reader thread.
 */
export class Reporting {
  readonly #plan: Plan;
  readonly #host: ReportHost;
  readonly #outbox: Outbox;
  readonly #jobs: Job[];
  readonly #timer: NodeJS.Timeout | undefined;
  #isLoaded = false;
  #isClosed = false;
  #turn: Promise<void> | undefined;

  constructor(plan: Plan, host: ReportHost) {
    this.#plan = plan;
    this.#host = host;
    const outbox = new Outbox(plan, host);
    this.#outbox = outbox;
    this.#jobs = [
      { name: 'start', due: 0, run: () => this.#load() },
      ...plan.schedules.map((each) => ({ name: each.name, due: 0, run: () => runSchedule(each, outbox, host) })),
      ...plan.rules.map((each) => ({ name: each.name, due: 0, run: () => checkAlert(each, outbox, host) })),
    ];
    if (this.#jobs.length + plan.destinations.size > 1) this.#timer = setInterval(() => this.#tick(), TICK_MS).unref();
    this.#tick();
  }

  /** Does what is due now, without waiting for the next tick, and waits for its deliveries. */
  async catchUp(): Promise<void> {
    await this.#turn;
    await this.#tick();
    await this.#outbox.idle();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#timer);
    await Promise.all([this.#turn, this.#outbox.close()]);
  }

  #tick(): Promise<void> {
    this.#outbox.sendDue();
    this.#turn ??= this.#runDue().finally(() => {
      this.#turn = undefined;
    });
    return this.#turn;
  }

  async #runDue(): Promise<void> {
    for (const job of this.#jobs) {
      if (job.due <= this.#host.now() && !this.#isClosed) {
        job.due = await job.run().catch((error) => {
          this.#host.warn({ err: error, name: job.name }, 'a schedule or alert failed; it is tried again in a minute');
          return this.#host.now() + RETRY_MS;
        });
        this.#outbox.sendDue();
      }
      if (!this.#isLoaded) return;
    }
  }

  /** Takes up the pending deliveries, and drops the state of what the config no longer has. */
  async #load(): Promise<number> {
    const gone = async (kind: 'alert_state' | 'report_schedule', kept: readonly { name: string }[]) =>
      (await askDocuments(this.#host, kind))
        .filter(({ name }) => !kept.some((each) => each.name === name))
        .map(({ name }) => removed(kind, name));
    const { rules, schedules } = this.#plan;
    const changes = [...(await gone('alert_state', rules)), ...(await gone('report_schedule', schedules))];
    if (changes.length > 0) await this.#host.store.putDocuments(changes);
    await this.#outbox.load();
    this.#isLoaded = true;
    return Number.POSITIVE_INFINITY;
  }
}
