import { filtersInWords, type Limits } from '../insights/asking/limits.ts';
import type { Question } from '../insights/asking/question.ts';
import { readSelection } from '../insights/asking/selection.ts';
import type { Selection, StoreReader } from '../store/contract.ts';
import type { Fault } from '../store/faults.ts';
import { wholeDays } from './access/aggregates.ts';
import { limitedReader } from './access/limited-reader.ts';
import { INNER_QUESTIONS, QUESTIONS } from './questions.ts';
import { toCsv } from './to-csv.ts';

/** A validated request, as plain data that can be handed to a thread. */
export interface Ask {
  /** That of one of `QUESTIONS` or `INNER_QUESTIONS`. */
  readonly path: string;
  readonly query: Readonly<Record<string, unknown>>;
  readonly body?: unknown;
  /** `json`, `csv`, or one of the question's `renderings`. */
  readonly format: string;
  readonly now: number;
  readonly limits?: Limits | undefined;
  readonly person?: string | undefined;
  readonly fault?: Fault | undefined;
}

export interface Reply {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array;
}

/** `signal` says that nobody waits for the reply any longer. */
export type Answerer = (ask: Ask, signal?: AbortSignal) => Promise<Reply>;

/** Every question reaches the store through here. */
export async function answer(
  store: StoreReader,
  { path, query, body, format, now, limits, person, fault }: Ask,
): Promise<Reply> {
  const question = [...QUESTIONS, ...INNER_QUESTIONS].find((each) => each.path === path) as Question;
  // Days of other zones overlap, and two answers for them would differ by an hour or less.
  const inZone = limits?.aggregates ? { ...query, tz: 'UTC' } : query;
  const { selection, zone } = readSelection(inZone, question.dimensions ?? {}, now);
  const answered = await question.ask(limits ? limitedReader(store, limits, now) : store, {
    query: inZone,
    body,
    now,
    limits,
    person,
    fault,
    zone,
    selection: limits?.aggregates ? { ...selection, ...wholeDays(selection, now) } : selection,
  });
  if (limits) (answered as { warnings?: string[] }).warnings?.push(...limitWarnings(limits, selection));
  const rendering = question.renderings?.[format];
  const { headers, text } = rendering
    ? { headers: rendering.headers, text: rendering.render(answered) }
    : format === 'csv'
      ? toCsv(question, query, answered)
      : { headers: { 'content-type': 'application/json; charset=utf-8' }, text: JSON.stringify(answered) };
  return { headers, body: new TextEncoder().encode(text) };
}

/** These depend only on what was asked, so they tell nothing of what is withheld. */
function limitWarnings({ filters, aggregates }: Limits, asked: Selection): string[] {
  const isOutside = filters.some((own) =>
    asked.filters.some(
      ({ dimension, values }) => dimension === own.dimension && values.some((each) => !own.values.includes(each)),
    ),
  );
  const warnings = isOutside ? [`This token reads only ${filtersInWords(filters)}.`] : [];
  if (!aggregates) return warnings;
  const small =
    aggregates.minPeople > 1 ? ` Groups of fewer than ${aggregates.minPeople} people are left out, of totals too.` : '';
  return [...warnings, `This token reads whole UTC days that have ended.${small}`];
}
