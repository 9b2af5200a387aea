import { useService } from '../frame/service.ts';
import { changed, hrefOf, type Place, usePlace } from '../place/place.ts';
import { narrow, type Scope } from '../place/scope.ts';
import type { Measure } from '../words/measures.ts';

/** Returns a function that gives the address of the calls behind a figure, unless the token may not see calls. */
export function useCallsHref() {
  const { seesDetail } = useService();
  return (
    scope: Scope,
    { where = {}, sort }: Pick<Measure, 'where' | 'sort'> = {},
    options: Place['options'] = {},
  ): string | undefined => {
    const ofCalls = narrow(scope, where);
    const canMatch = Object.values(ofCalls.filters).every((values) => values?.length);
    return seesDetail && canMatch ? hrefOf({ page: 'calls', ...ofCalls, options: { sort, ...options } }) : undefined;
  };
}

/** Returns a function that gives where a column of a chart leads: to its calls, or else to this page for its time. */
export function useBucketHref(measure?: Pick<Measure, 'where' | 'sort'>) {
  const [place, callsHref] = [usePlace(), useCallsHref()];
  return (scope: Scope): string =>
    callsHref(scope, measure) ?? hrefOf(changed(place, { from: scope.from, to: scope.to }));
}
