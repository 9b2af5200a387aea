import type { Limits } from '../insights/asking/limits.ts';
import type { Question } from '../insights/asking/question.ts';
import { readSelection } from '../insights/asking/selection.ts';
import type { StoreReader } from '../store/contract.ts';
import { limitedReader } from './access/limited-reader.ts';
import { INNER_QUESTIONS } from './inner-questions.ts';
import { jsonBytes } from './json-bytes.ts';
import { QUESTIONS } from './questions.ts';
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
}

export interface Reply {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array;
}

export type Answerer = (ask: Ask) => Promise<Reply>;

/** Every question reaches the store through here. */
export async function answer(store: StoreReader, { path, query, body, format, now, limits }: Ask): Promise<Reply> {
  const question = [...QUESTIONS, ...INNER_QUESTIONS].find((each) => each.path === path) as Question;
  const answered = await question.ask(limits ? limitedReader(store, limits) : store, {
    query,
    body,
    now,
    limits,
    ...readSelection(query, question.dimensions ?? {}, now),
  });
  const rendering = question.renderings?.[format];
  if (rendering) return { headers: rendering.headers, body: new TextEncoder().encode(rendering.render(answered)) };
  if (format !== 'csv')
    return { headers: { 'content-type': 'application/json; charset=utf-8' }, body: jsonBytes(answered) };
  const { headers, text } = toCsv(question, query, answered);
  return { headers, body: new TextEncoder().encode(text) };
}
