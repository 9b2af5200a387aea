import Type, { type TProperties } from 'typebox';
import { type Dimension, fieldBehind, RESOURCE_PREFIX } from '../../calls/dimensions.ts';
import { CLOCK_SKEW_MS } from '../../calls/limits.ts';
import { asStored } from '../../calls/person.ts';
import { invalid } from '../../runtime/problem.ts';
import { BASH } from '../../shell/shell-tools.ts';
import type { Filter, Selection } from '../../store/contract.ts';
import type { Dimensions } from './question.ts';
import { several } from './schemas.ts';
import { readRange, readZone } from './time-range.ts';

const time = (description: string) => Type.Optional(Type.String({ maxLength: 64, description }));

/** The parameters that select what a question is about. Each `resource.<key>` is a filter too. */
export function selectionParameters(dimensions: Dimensions): TProperties {
  const filters = Object.entries(dimensions).map(([name, description]) => {
    const values = fieldBehind(name)?.values;
    const items = { type: 'string', enum: values };
    return [name, values ? Type.Optional(Type.Array(items, { description })) : several(description)];
  });
  return {
    from: time('Inclusive: ISO 8601, a date, or an age such as 24h or 7d. By default, the start of stored data'),
    to: time('Exclusive, in the same forms'),
    tz: time('The IANA time zone of dates and buckets; UTC by default'),
    missing: several('Selects where this dimension has no value'),
    ...Object.fromEntries(filters),
  };
}

/** The items of a parameter that takes a list, whether it is repeated or has commas. */
export const listed = (values: readonly string[] = []): string[] =>
  values.flatMap((value) => value.split(',').map((item) => item.trim())).filter((item) => item !== '');

export function isDimension(name: string, dimensions: Dimensions): name is Dimension {
  return Object.hasOwn(dimensions, name) || (name.startsWith(RESOURCE_PREFIX) && name !== RESOURCE_PREFIX);
}

export function readDimension(parameter: string, name: string, dimensions: Dimensions): Dimension {
  if (isDimension(name, dimensions)) return name;
  const choices = [...Object.keys(dimensions), `${RESOURCE_PREFIX}<key>`].join(', ');
  throw invalid(`${parameter} "${name}" is not a dimension; choose from ${choices}`);
}

/** A dimension that is both given and `missing` selects either. */
export function readFilters(query: Readonly<Record<string, unknown>>, dimensions: Dimensions): Filter[] {
  const filters = new Map<Dimension, Filter['values']>();
  for (const [name, values] of Object.entries(query)) {
    if (isDimension(name, dimensions)) filters.set(name, asStored(name, values as string[]));
  }
  for (const name of listed(query.missing as string[] | undefined)) {
    const dimension = readDimension('missing', name, dimensions);
    filters.set(dimension, [...(filters.get(dimension) ?? []), null]);
  }
  return [...filters].map(([dimension, values]) => ({ dimension, values }));
}

/** Takes a query that has passed `selectionParameters`. */
export function readSelection(query: Readonly<Record<string, unknown>>, dimensions: Dimensions, now: number) {
  const zone = readZone(query.tz as string | undefined);
  const range = readRange(query, zone, now);
  // What a wrong clock has dated in the future is there only for whoever asks for that time.
  const openEnd = now + CLOCK_SKEW_MS;
  const isEnded = query.to === undefined && range.from < openEnd && Object.keys(dimensions).length > 0;
  const selection: Selection = {
    ...range,
    ...(isEnded && { to: openEnd, openEnd }),
    filters: readFilters(query, dimensions),
  };
  return { selection, zone };
}

/** The selection, narrowed to where `dimension` has one of `values`. */
export const where = (selection: Selection, dimension: Dimension, ...values: (string | null)[]): Selection => ({
  ...selection,
  filters: [...selection.filters, { dimension, values }],
});

/** The calls that `/bash/classes` is about. */
export const ofBash = (selection: Selection): Selection =>
  where(where(selection, 'tool_name', BASH), 'environment', 'local');
