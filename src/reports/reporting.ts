import { formatDuration } from '../insights/rows/in-words.ts';
import { HOUR } from '../store/tallies/time-buckets.ts';
import { checkAlert } from './alerts/check-alert.ts';
import { Outbox } from './delivery/outbox.ts';
import { removed } from './documents.ts';
import { askDocuments, type ReportHost } from './host.ts';
import type { Plan } from './plan.ts';
import { runSchedule } from './run-schedule.ts';

const TICK_MS = 1000;
const RETRY_MS = 60_000;
/** The wall clock and the monotonic one may drift apart by this much between two ticks. */
const DRIFT_MS = 5000;

interface Job {
  readonly name: string;
  /** Resolves with when it is next due. */
  run(): Promise<number>;
  due: number;
}

/**
 * Runs schedules, alerts and deliveries; of the servers of a store, one does and the others stand by. It looks at the
 * clock each second and sets no long timer, so a machine that slept catches up at once, and a clock that was ahead delays
 * nothing. Jobs take turns, and so hold at most one reader thread.
 */
export class Reporting {
  readonly #plan: Plan;
  readonly #host: ReportHost;
  readonly #outbox: Outbox;
  readonly #jobs: Job[];
  readonly #timer: NodeJS.Timeout | undefined;
  #clocks: { wall: number; monotonic: number } | undefined;
  #isStandingBy = false;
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
    if (this.#hasWork) this.#timer = setInterval(() => this.#tick(), TICK_MS).unref();
    this.#tick();
  }

  get #hasWork(): boolean {
    return this.#jobs.length + this.#plan.destinations.size > 1;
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
    this.#host.lock?.release();
  }

  #tick(): Promise<void> {
    this.#outbox.sendDue();
    this.#turn ??= this.#runDue().finally(() => {
      this.#turn = undefined;
    });
    return this.#turn;
  }

  /** Every time that was worked out from a clock that has since gone back lies too far ahead. */
  #watchClock(): void {
    const [last, clocks] = [this.#clocks, { wall: this.#host.now(), monotonic: performance.now() }];
    this.#clocks = clocks;
    if (!last) return;
    const step = clocks.wall - last.wall;
    const by = formatDuration(Math.abs(step - (clocks.monotonic - last.monotonic)));
    if (step < -DRIFT_MS) {
      this.#host.warn({}, `the clock went back by ${by}; schedules, alerts and deliveries go on from the new time`);
      for (const job of this.#isLoaded ? this.#jobs.slice(1) : this.#jobs) job.due = 0;
      this.#outbox.hasten();
    } else if (step > clocks.monotonic - last.monotonic + HOUR) {
      this.#host.warn({}, `the clock jumped ahead by ${by}, or the machine slept`);
    }
  }

  async #runDue(): Promise<void> {
    this.#watchClock();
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
    if (this.#host.lock?.take(this.#hasWork) === false) {
      if (this.#hasWork && !this.#isStandingBy) {
        this.#host.warn({}, 'another server runs the schedules and alerts of this database; these wait until it stops');
      }
      this.#isStandingBy = true;
      return 0;
    }
    const gone = async (kind: 'alert_state' | 'report_schedule', kept: readonly { name: string }[]) =>
      (await askDocuments(this.#host, kind))
        .filter(({ name }) => !kept.some((each) => each.name === name))
        .map(({ name }) => removed(kind, name));
    const { rules, schedules } = this.#plan;
    const changes = [...(await gone('alert_state', rules)), ...(await gone('report_schedule', schedules))];
    if (changes.length > 0) await this.#host.store.putDocuments(changes);
    await this.#outbox.load();
    this.#isLoaded = true;
    if (!this.#hasWork) this.#host.lock?.release();
    return Number.POSITIVE_INFINITY;
  }
}
