import Type, { type TProperties, type TSchema } from 'typebox';

export const nullable = <T extends TSchema>(schema: T, description?: string) =>
  Type.Union([schema, Type.Null()], description ? { description } : {});

export const choice = <const Value extends string>(values: readonly Value[], description: string) =>
  Type.Unsafe<Value>({ type: 'string', enum: values, description });

/** The same schema under each of some names. */
export const each = <const Name extends string, T extends TSchema>(names: readonly Name[], schema: T) =>
  Object.fromEntries(names.map((name) => [name, schema])) as Record<Name, T>;

/** A nullable text for each dimension. */
export const described = <Name extends string>(dimensions: Readonly<Record<Name, string>>) =>
  Object.fromEntries(
    Object.entries<string>(dimensions).map(([name, description]) => [name, nullable(Type.String(), description)]),
  ) as Record<Name, typeof Text>;

export const Text = nullable(Type.String());
export const Figure = nullable(Type.Number());
export const Time = Type.String({ format: 'date-time' });
export const Warnings = Type.Array(Type.String(), { description: 'Why the answer may be incomplete' });

/** The range that an answer covers. An open end is null. */
export const PERIOD = { from: nullable(Time), to: nullable(Time) };

/** A row that also has a value for each grouped dimension, and with `interval` the `time` at which its bucket starts. */
export const groupRow = <Properties extends TProperties>(properties: Properties) =>
  Type.Unsafe<Type.Static<Type.TObject<Properties>> & Record<string, unknown>>({
    ...Type.Object(properties, { additionalProperties: true }),
  });

/** A parameter that may be repeated. */
export const several = (description: string) =>
  Type.Optional(Type.Array(Type.String({ minLength: 1, maxLength: 1024 }), { maxItems: 500, description }));

export const limit = (byDefault: number, most: number) =>
  Type.Integer({ minimum: 1, maximum: most, default: byDefault, description: 'The most rows to return' });
