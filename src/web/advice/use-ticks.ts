import { useLayoutEffect } from 'preact/hooks';
import { changed, go, hrefOf, usePlace } from '../place/place.ts';

export interface Ticks {
  readonly ticked: readonly string[];
  toggle(rule: string): void;
}

/**
 * Ticked rules are kept in the address, and by the tab while it is on another page. Only those on offer count, so a
 * link cannot slip a rule into the settings; the others keep their ticks for the range that offers them.
 */
export function useTicks(option: 'allow' | 'deny', offered: readonly string[], byDefault: readonly string[]): Ticks {
  const place = usePlace();
  const key = `toolscope.ticks.${option}`;
  const given = place.options?.[option];
  const kept = given ?? sessionStorage.getItem(key);
  useLayoutEffect(() => {
    if (given !== undefined) sessionStorage.setItem(key, given);
    else if (kept !== null) location.replace(hrefOf({ ...place, options: { ...place.options, [option]: kept } }));
  }, [place]);

  const named = kept?.split('\n').filter(Boolean) ?? byDefault;
  return {
    ticked: offered.filter((rule) => named.includes(rule)),
    toggle(rule) {
      const next = named.includes(rule) ? named.filter((each) => each !== rule) : [...named, rule];
      go(changed(place, { options: { [option]: next.join('\n') } }));
    },
  };
}
