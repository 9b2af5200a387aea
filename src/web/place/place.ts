import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { CALL_DIMENSIONS, type Dimension, RESOURCE_PREFIX, USAGE_DIMENSIONS } from '../../calls/dimensions.ts';
import { queryOf } from '../api/request.ts';
import { DEFAULT_FROM, filterParams, type Scope, type Value } from './scope.ts';
import { isFixed, zone } from './zone.ts';

type Options = Readonly<Record<string, string | undefined>>;

/** All that the address holds, as in `#/classes/vcs?from=7d&team=search&sort=-calls`. */
export interface Place extends Scope {
  /** Empty for the overview. */
  readonly page: string;
  readonly id?: string | undefined;
  /** The page's own state, such as its sort order. */
  readonly options?: Options;
}

const isDimension = (name: string): name is Dimension =>
  Object.hasOwn(CALL_DIMENSIONS, name) || Object.hasOwn(USAGE_DIMENSIONS, name) || name.startsWith(RESOURCE_PREFIX);

export function placeOf(hash: string): Place {
  const [, page = '', id, search] = /^#?\/?([^/?]*)(?:\/([^?]+))?\/?(?:\?(.*))?$/.exec(hash) ?? [];
  const filters: Partial<Record<Dimension, Value[]>> = {};
  const rest = new Map<string, string>();
  for (const [name, text] of new URLSearchParams(search)) {
    const [dimension, value] = name === 'missing' ? [text, null] : [name, text];
    if (isDimension(dimension)) filters[dimension] = [...(filters[dimension] ?? []), value];
    else rest.set(name, text);
  }
  const { from = DEFAULT_FROM, to, tz: _, ...options } = Object.fromEntries(rest);
  return { page, id: id && decoded(id), from, to, filters, options };
}

/** Unlike decodeURIComponent, this does not throw on a stray percent sign. */
const decoded = (text: string) => new URLSearchParams(`id=${text}`).get('id') ?? text;

/** A range of dates or times carries its zone, so that a link shows everyone the same days. */
export function hrefOf({ page, id, from, to, filters, options }: Place): string {
  const tz = isFixed(from) || isFixed(to) || options?.adopted ? zone() : undefined;
  const query = queryOf({
    from: from === DEFAULT_FROM ? undefined : from,
    to,
    tz,
    ...filterParams(filters),
    ...options,
  });
  return `#/${page}${id ? `/${encodeURIComponent(id)}` : ''}${query}`;
}

/** A cursor belongs to one list, and an open call to one page of it, so any change drops both unless it names them. */
export function changed(place: Place, change: Partial<Place>): Place {
  return { ...place, ...change, options: { ...place.options, cursor: undefined, call: undefined, ...change.options } };
}

export function go(place: Place): void {
  location.hash = hrefOf(place);
}

export function useAddress(): Place {
  const [place, setPlace] = useState(() => placeOf(location.hash));
  useEffect(() => {
    const follow = () => setPlace(placeOf(location.hash));
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return place;
}

export const PlaceContext = createContext<Place>(placeOf(''));
export const usePlace = () => useContext(PlaceContext);

/** The one of `choices` that an option names, or else the first. */
export function useChoice<Name extends string>(option: string, choices: Readonly<Record<Name, unknown>>): Name {
  const chosen = usePlace().options?.[option];
  return (chosen !== undefined && Object.hasOwn(choices, chosen) ? chosen : Object.keys(choices)[0]) as Name;
}
