import type { DocumentChange } from '../../store/contract.ts';
import { type Delivery, type Notice, type Run, removed, saved } from '../documents.ts';
import { askDocuments, type ReportHost } from '../host.ts';
import type { Plan } from '../plan.ts';
import { attempt } from './attempt.ts';
import { alertLetter, type Letter, reportLetter, Undelivered } from './letter.ts';

/** What has deliveries. */
type Message = Run | Notice;

export const KEPT = { each: 100, inAll: 2000 };

const isRun = (message: Message): message is Run => 'schedule' in message;
const kindOf = (message: Message) => (isRun(message) ? 'report_run' : 'alert_notice');

/** Of messages of one kind, newest first, those past the limit of their schedule and team or their alert, or of all. */
function surplusOf(messages: readonly Message[]): Message[] {
  const counts = new Map<string, number>();
  let kept = 0;
  return messages.filter((message) => {
    const name = isRun(message) ? `${message.schedule} ${message.team ?? ''}` : message.alert;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > KEPT.each || ++kept > KEPT.inAll;
  });
}

/** How long a delivery in flight may take once the service stops. */
const GRACE_MS = 2000;
const RETRY_MS = 10_000;

export const deliveryFailureCounter = (destination: string): string => `delivery_failed:${destination}`;

/** Delivers stored messages at least once. Each destination takes one at a time, and waits for no other. */
export class Outbox {
  readonly #plan: Plan;
  readonly #host: ReportHost;
  /** Those with a pending delivery, oldest first. */
  #pending: Message[] = [];
  readonly #unsaved = new Set<Message>();
  readonly #sending = new Map<string, { done: Promise<void>; stop: AbortController }>();
  readonly #heldUntil = new Map<string, number>();
  #isClosed = false;

  constructor(plan: Plan, host: ReportHost) {
    this.#plan = plan;
    this.#host = host;
  }

  async load(): Promise<void> {
    const runs: Run[] = await askDocuments(this.#host, 'report_run');
    const notices: Notice[] = await askDocuments(this.#host, 'alert_notice');
    this.#pending = [...runs, ...notices].reverse().filter(({ deliveries }) => deliveries.some(isPending));
    const isAhead = (time: string | null) => Date.parse(time ?? '') > this.#host.now();
    const madeAhead = (message: Message) =>
      isAhead(message.time) || message.deliveries.some(({ last_attempt }) => isAhead(last_attempt));
    if (this.#pending.some(madeAhead)) this.hasten();
  }

  /** After the clock went back: nothing waits for a time that it set. */
  hasten(): void {
    this.#heldUntil.clear();
    const now = this.#host.now();
    for (const delivery of this.#pending.flatMap(({ deliveries }) => deliveries.filter(isPending))) {
      delivery.next_attempt = new Date(now).toISOString();
    }
  }

  /** Saves messages together with other changes, and removes the oldest past the limit. */
  async add(messages: readonly Message[], changes: readonly DocumentChange[]): Promise<void> {
    const [first] = messages;
    const stored = first ? await askDocuments(this.#host, kindOf(first)) : [];
    const surplus = surplusOf([...messages, ...stored.filter((old) => !messages.some(({ id }) => id === old.id))]);
    await this.#host.store.putDocuments([
      ...changes,
      ...messages.map((message) => saved(kindOf(message), message.id, message)),
      ...surplus.flatMap((old) => [
        removed(kindOf(old), old.id),
        ...(isRun(old) ? [removed('report_content', old.id)] : []),
      ]),
    ]);
    const gone = new Set([...surplus, ...messages].map(({ id }) => id));
    this.#pending = [...this.#pending.filter(({ id }) => !gone.has(id)), ...messages];
  }

  sendDue(): void {
    if (this.#isClosed) return;
    const now = this.#host.now();
    for (const message of this.#unsaved) void this.#save(message);
    this.#pending = this.#pending.filter(({ deliveries }) => deliveries.some(isPending));
    /** An alert's messages reach a destination in order, so that a resolution never comes before its firing. */
    const queues = new Set<string>();
    for (const message of this.#pending) {
      for (const delivery of message.deliveries.filter(isPending)) {
        const { destination, next_attempt } = delivery;
        const queue = `${destination} ${isRun(message) ? message.id : message.alert}`;
        const due = Math.max(Date.parse(next_attempt ?? ''), this.#heldUntil.get(destination) ?? 0);
        if (due <= now && !queues.has(queue) && !this.#sending.has(destination)) this.#start(message, delivery);
        queues.add(queue);
      }
    }
  }

  async idle(): Promise<void> {
    while (this.#sending.size > 0) await Promise.all([...this.#sending.values()].map(({ done }) => done));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const timer = setTimeout(() => {
      for (const { stop } of this.#sending.values()) stop.abort(new Undelivered('the service stopped'));
    }, GRACE_MS);
    await this.idle();
    clearTimeout(timer);
  }

  #start(message: Message, delivery: Delivery): void {
    const { destination } = delivery;
    const stop = new AbortController();
    const done = this.#deliver(message, delivery, stop)
      .catch((error) => {
        this.#host.warn({ err: error, destination }, 'a message could not be read for its delivery');
        delivery.next_attempt = new Date(this.#host.now() + RETRY_MS).toISOString();
      })
      .finally(() => {
        this.#sending.delete(destination);
        this.sendDue();
      });
    this.#sending.set(destination, { done, stop });
  }

  async #deliver(message: Message, delivery: Delivery, stop: AbortController): Promise<void> {
    const { destination, id } = delivery;
    const letter = await this.#letterOf(message);
    if (!letter) this.#pending = this.#pending.filter((each) => each !== message);
    if (!letter || this.#isClosed) return;
    const send = this.#plan.destinations.get(destination);
    if (send) {
      const tried = await attempt(delivery, letter, send, this.#host.now, stop);
      Object.assign(delivery, tried.delivery);
      this.#heldUntil.set(destination, tried.heldUntil);
    } else {
      Object.assign(delivery, {
        state: 'failed',
        next_attempt: null,
        error: 'the config no longer has this destination',
      });
    }
    await this.#save(message);
    if (delivery.error) this.#host.warn({ id, destination, state: delivery.state }, `delivery: ${delivery.error}`);
    if (delivery.state === 'delivered') return;
    await this.#host.store.write([], { [deliveryFailureCounter(destination)]: 1 }).catch(() => {});
  }

  /** From the store, so that what `forget` removed is not sent. */
  async #letterOf(message: Message): Promise<Letter | undefined> {
    if (isRun(message)) {
      const [content] = await askDocuments(this.#host, 'report_content', message.id);
      return content && reportLetter(message, content, this.#plan.url);
    }
    const [notice] = await askDocuments(this.#host, 'alert_notice', message.id);
    return notice && alertLetter(notice, this.#plan.url);
  }

  /** While the store is down, the state is kept here, so that nothing is sent twice for that. */
  async #save(message: Message): Promise<void> {
    this.#unsaved.delete(message);
    try {
      const kind = kindOf(message);
      const [kept] = await askDocuments(this.#host, kind, message.id);
      if (kept) await this.#host.store.putDocuments([saved(kind, message.id, message)]);
    } catch {
      this.#unsaved.add(message);
    }
  }
}

const isPending = ({ state }: Delivery) => state === 'pending';
