import { type AlikeCalls, QUICK_ANSWER_MS, type Sender } from '../../alike-calls.ts';
import type { Selection } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { ABSENT, SUMMED_FIELDS } from '../../tallies/sums.ts';
import type { Connection } from '../connection.ts';
import { FIGURES, ID, KIND, ORIGIN, TEXT, TIME } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { hasSubject } from '../format/text-key.ts';
import { callsByDay } from './fact-scan.ts';

type Text = string | null;

interface Alike {
  readonly traits: number;
  readonly origins: number[];
  calls: number;
  quick: number;
  wait_ms: number;
  lost_ms: number;
  last: number;
  readonly durations: number[] | undefined;
}

const BATCH = 2000;
/** Past this many, the groups are given out at the end of the day at hand. */
const MOST_GROUPS = 25_000;
const WAIT = FIGURES + SUMMED_FIELDS.indexOf('wait_ms');
const LOST = FIGURES + SUMMED_FIELDS.indexOf('lost_ms');

/** Calls are grouped as numbers, by the keys of their texts. Each text is then read from one of its calls. */
export function* alikeCalls(
  connection: Connection,
  lookups: Lookups,
  selection: Selection,
  withDurations: boolean,
): Generator<AlikeCalls[]> {
  const byText = new Map<number, Map<number, Alike>>();
  const byFirstCall = new Map<number, Map<number, Alike>>();
  let size = 0;

  function add(columns: readonly Float64Array[], row: number): void {
    const at = (column: number) => (columns[column] as Float64Array)[row] as number;
    const [text, traits, origin] = [at(TEXT), at(KIND) | 0, at(ORIGIN) | 0];
    let groups = byText.get(text);
    if (!groups) {
      groups = new Map();
      byText.set(text, groups);
      byFirstCall.set(at(ID) | 0, groups);
    }
    const key = hasSubject(text) ? origin * 2 ** 26 + traits : traits;
    let alike = groups.get(key);
    if (!alike) {
      const durations = withDurations ? [] : undefined;
      alike = { traits, origins: [origin], calls: 0, quick: 0, wait_ms: 0, lost_ms: 0, last: 0, durations };
      groups.set(key, alike);
      size++;
    } else if (alike.origins.at(-1) !== origin) alike.origins.push(origin);
    alike.calls++;
    alike.quick += Number(at(WAIT) !== ABSENT && at(WAIT) <= QUICK_ANSWER_MS);
    alike.wait_ms += Math.max(0, at(WAIT));
    alike.lost_ms += Math.max(0, at(LOST));
    alike.last = Math.max(alike.last, at(TIME));
    if (alike.durations) for (let column = FIGURES; column < ID; column++) alike.durations.push(at(column));
  }

  function* withTexts(): Generator<AlikeCalls[]> {
    const originOf = (id: number): Sender => lookups.origins.get(id);
    const texts = queryFile('sqlite/texts', { ids: JSON.stringify([...byFirstCall.keys()]) });
    let batch: AlikeCalls[] = [];
    for (const [id, command, subject, cwd] of connection.iterate<[number, Text, Text, Text]>(texts)) {
      for (const alike of (byFirstCall.get(id) as Map<number, Alike>).values()) {
        const { calls, quick, wait_ms, lost_ms, last, durations } = alike;
        const traits = lookups.traits.get(alike.traits);
        const origins =
          alike.origins.length === 1 ? alike.origins.map(originOf) : Array.from(new Set(alike.origins), originOf);
        batch.push({ command, subject, cwd, traits, origins, calls, quick, wait_ms, lost_ms, last, durations });
      }
      if (batch.length < BATCH) continue;
      connection.deadline.check();
      yield batch;
      batch = [];
    }
    if (batch.length > 0) yield batch;
    byText.clear();
    byFirstCall.clear();
    size = 0;
  }

  for (const day of callsByDay(connection, lookups, selection)) {
    for (const { columns, rows } of day) for (const row of rows) add(columns, row);
    if (size > MOST_GROUPS) yield* withTexts();
  }
  yield* withTexts();
}
