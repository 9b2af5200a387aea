import { type AlikeCalls, QUICK_ANSWER_MS, type Sender } from '../../alike-calls.ts';
import type { Selection } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { ABSENT, SUMMED_FIELDS } from '../../tallies/sums.ts';
import type { Connection } from '../connection.ts';
import { FIGURES, ID, KIND, ORIGIN, TEXT, TIME } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { callsByDay, type Selected } from './fact-scan.ts';

type Texts = [id: number, command: string | null, subject: string | null, cwd: string | null];
type Growing = { -readonly [Name in keyof AlikeCalls]: AlikeCalls[Name] } & { origins: Sender[]; durations?: number[] };

const BATCH = 200;
/** Past this many, the calls are given out at the end of the day at hand. */
const MOST_CALLS = 200_000;
const WAIT = FIGURES + SUMMED_FIELDS.indexOf('wait_ms');
const LOST = FIGURES + SUMMED_FIELDS.indexOf('lost_ms');
const WIDTH = TEXT;

/** Calls as numbers, in a chain for each key of texts. Where a block has a call's id, it has the place of the next. */
class Chains {
  length = 0;
  numbers = new Float64Array(1024 * WIDTH);
  /** Where each chain starts, by the id of its first call. */
  readonly starts = new Map<number, number>();
  readonly #byText = new Map<number, number>();

  add({ columns, rows }: Selected): void {
    if ((this.length + rows.length) * WIDTH > this.numbers.length) {
      const grown = new Float64Array((this.length + rows.length) * WIDTH * 1.5);
      grown.set(this.numbers);
      this.numbers = grown;
    }
    const { numbers } = this;
    for (const row of rows) {
      const at = this.length++ * WIDTH;
      for (let column = 0; column < WIDTH; column++) numbers[at + column] = columns[column]?.[row] as number;
      const text = columns[TEXT]?.[row] as number;
      const start = this.#byText.get(text);
      if (start === undefined) {
        this.#byText.set(text, at);
        this.starts.set((numbers[at + ID] as number) | 0, at);
      }
      numbers[at + ID] = start === undefined ? ABSENT : (numbers[start + ID] as number);
      if (start !== undefined) numbers[start + ID] = at;
    }
  }
}

/** Calls are gathered by the keys of their texts. Each text is then read from one of its calls. */
export function* alikeCalls(
  connection: Connection,
  lookups: Lookups,
  selection: Selection,
  withDurations: boolean,
): Generator<AlikeCalls[]> {
  const { ofId, values } = lookups.columns.slots('origins', [], ['user', 'repository']);
  const senders = values.map(([user = null, repository = null]): Sender => ({ user, repository }));

  function groupsOf({ numbers, starts }: Chains, [id, command, subject, cwd]: Texts): Iterable<AlikeCalls> {
    const groups = new Map<number, Growing>();
    for (let at = starts.get(id) as number; at !== ABSENT; at = (numbers[at + ID] as number) | 0) {
      const kind = (numbers[at + KIND] as number) | 0;
      const slot = (ofId[numbers[at + ORIGIN] as number] as number) - 1;
      const [sender, wait] = [senders[slot] as Sender, numbers[at + WAIT] as number];
      const key = subject === null ? kind : kind * senders.length + slot;
      let alike = groups.get(key);
      if (!alike) {
        const [traits, origins] = [lookups.traits.get(kind), [sender]];
        alike = { command, subject, cwd, traits, origins, calls: 0, quick: 0, wait_ms: 0, lost_ms: 0, last: 0 };
        if (withDurations) alike.durations = [];
        groups.set(key, alike);
      } else if (alike.origins.at(-1) !== sender) alike.origins.push(sender);
      alike.calls++;
      alike.quick += Number(wait !== ABSENT && wait <= QUICK_ANSWER_MS);
      alike.wait_ms += Math.max(0, wait);
      alike.lost_ms += Math.max(0, numbers[at + LOST] as number);
      alike.last = Math.max(alike.last, numbers[at + TIME] as number);
      if (alike.durations)
        for (let figure = at + FIGURES; figure < at + ID; figure++) alike.durations.push(numbers[figure] as number);
    }
    return groups.values();
  }

  function* withTexts(chains: Chains): Generator<AlikeCalls[]> {
    const batch: AlikeCalls[] = [];
    const query = queryFile('sqlite/texts', { ids: JSON.stringify([...chains.starts.keys()]) });
    for (const texts of connection.iterate<Texts>(query)) {
      for (const alike of groupsOf(chains, texts)) batch.push(alike);
      if (batch.length < BATCH) continue;
      connection.deadline.check();
      yield batch.splice(0);
    }
    if (batch.length > 0) yield batch;
  }

  let chains = new Chains();
  for (const day of callsByDay(connection, lookups, selection)) {
    for (const selected of day) chains.add(selected);
    if (chains.length < MOST_CALLS) continue;
    yield* withTexts(chains);
    chains = new Chains();
  }
  yield* withTexts(chains);
}
