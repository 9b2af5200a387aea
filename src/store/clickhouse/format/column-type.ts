export interface ColumnType {
  readonly name: string;
  readonly of: readonly ColumnType[];
}

/** These change how a column is stored, and not how it travels. */
const WRAPPERS = new Set(['LowCardinality', 'SimpleAggregateFunction']);

/** Reads a type such as `Array(Nullable(String))`. */
export function columnType(text: string): ColumnType {
  const tokens = text.match(/\w+|[()]/g) ?? [];
  const next = (): ColumnType => {
    const name = tokens.shift() as string;
    const of: ColumnType[] = [];
    if (tokens.at(0) === '(') {
      for (tokens.shift(); tokens.at(0) !== ')'; ) of.push(next());
      tokens.shift();
    }
    return WRAPPERS.has(name) ? (of.at(-1) as ColumnType) : { name, of };
  };
  return next();
}

/** The bytes of a whole number's type. Ours all fit a double. */
export function integerWidth({ name }: ColumnType): number {
  const bits = /^U?Int(8|16|32|64)$/.exec(name)?.[1];
  if (!bits) throw new Error(`cannot carry a column of type ${name}`);
  return Number(bits) / 8;
}
