import type { Static, TObject, TProperties, TSchema } from 'typebox';
import type { Selection, StoreReader } from '../../store/contract.ts';
import type { Fault } from '../../store/faults.ts';
import type { Limits } from './limits.ts';

/** Names with their descriptions. Any `resource.<key>` goes with them. */
export type Dimensions = Readonly<Record<string, string>>;

/** A request, once it has passed its question's schemas. */
export interface Asked<Query = unknown, Body = unknown> {
  /** The question's own parameters, and those in its path. */
  readonly query: Query;
  readonly body: Body;
  /** From `from`, `to`, `missing` and the filters. */
  readonly selection: Selection;
  readonly zone: string;
  readonly now: number;
  /** Those of a limited token. The store that a question is given already keeps to them. */
  readonly limits?: Limits | undefined;
  /** Who asks, if they have signed in. */
  readonly person?: string | undefined;
  /** Why the service that was asked stores no exports. */
  readonly fault?: Fault | undefined;
}

/** An answer as text of another kind than JSON. */
export interface Rendering<Answer> {
  readonly headers: { readonly 'content-type': string } & Readonly<Record<string, string>>;
  render(answer: Answer): string;
}

/** A route under `/api/v1`. Its schemas give validation, types and the OpenAPI document. */
export interface Question<
  Parameters extends TProperties = TProperties,
  Answer extends TSchema = TSchema,
  Body extends TSchema = TSchema,
> {
  /** A part such as `:id` is among the `parameters`. */
  readonly path: string;
  readonly summary: string;
  /** With these, it also takes `from`, `to`, `tz`, `missing`, and each of them as a filter. */
  readonly dimensions?: Dimensions;
  /** Beside `resource.`, the starts of parameter names that it takes, each with a list of texts. */
  readonly prefixes?: readonly string[];
  readonly parameters: Parameters;
  /** With a body it is a POST. */
  readonly body?: Body;
  /** Reads the body whatever its content type, where it is a file of the user's and may not be strict JSON. */
  readBody?(text: string): unknown;
  /** One with `rows` can be had as CSV. */
  readonly answer: Answer;
  /** The header of an empty CSV, after the grouped columns, where the schema of a row does not tell it. */
  columns?(query: Static<TObject<Parameters>>): readonly string[];
  /** More values of `format`. */
  readonly renderings?: Readonly<Record<string, Rendering<Static<Answer>>>>;
  /** Throws a Problem for what the schemas cannot catch. */
  ask(store: StoreReader, asked: Asked<Static<TObject<Parameters>>, Static<Body>>): Promise<Static<Answer>>;
}

export const question = <Parameters extends TProperties, Answer extends TSchema, Body extends TSchema>(
  definition: Question<Parameters, Answer, Body>,
) => definition;
