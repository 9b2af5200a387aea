import { createQueryId, DefaultQueryCompiler, type RawBuilder } from 'kysely';

export type Sql = RawBuilder<unknown>;

/** ClickHouse takes at most 128 KiB in one parameter, where a character may be escaped. */
const MOST_BOUND_BYTES = 60_000;
/** Keeps a statement's parameters well within the 1 MiB of a URL. */
const MOST_LISTED = 5000;

/** A bound value is a text, a whole number, or a list of either that is not empty. */
function typeOf(value: unknown): string {
  if (Array.isArray(value)) return `Array(${typeOf(value[0])})`;
  return typeof value === 'number' ? 'Int64' : 'String';
}

class Compiler extends DefaultQueryCompiler {
  protected override appendValue(value: unknown): void {
    if (Array.isArray(value) && value.length > 1 && Buffer.byteLength(JSON.stringify(value)) > MOST_BOUND_BYTES) {
      for (const [index, half] of slices(value, Math.ceil(value.length / 2)).entries()) {
        this.append(index === 0 ? 'arrayConcat(' : ', ');
        this.appendValue(half);
      }
      this.append(')');
      return;
    }
    this.addParameter(value);
    this.append(`{p${this.numParameters}:${typeOf(value)}}`);
  }
}

/** A statement as the client takes it, with every value bound as a parameter. */
export function compile(statement: Sql): { query: string; query_params: Record<string, unknown> } {
  const { sql, parameters } = new Compiler().compileQuery(statement.toOperationNode(), createQueryId());
  return { query: sql, query_params: Object.fromEntries(parameters.map((value, index) => [`p${index + 1}`, value])) };
}

/** A list in slices that are small enough to bind. */
export function slices<T>(list: readonly T[], size = MOST_LISTED): T[][] {
  return Array.from({ length: Math.ceil(list.length / size) }, (_, index) =>
    list.slice(index * size, (index + 1) * size),
  );
}

export const distinct = <T>(list: readonly T[]): T[] => [...new Set(list)];
