import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { useCallsHref } from '../calls/use-calls-href.ts';
import { Loaded } from '../components/loaded.tsx';
import { Prose } from '../components/prose.tsx';
import { useService } from '../frame/service.ts';
import { hrefOf, usePlace } from '../place/place.ts';
import { paramsOf } from '../place/scope.ts';

/** The page on which to act, for what has no calls of its own. */
const PAGES: Readonly<Record<string, string>> = { best_rule: 'advice', broken_environment: 'failures' };

export function Priorities() {
  const [place, callsHref, { personal, seesDetail }] = [usePlace(), useCallsHref(), useService()];
  const priorities = useAnswer('/priorities', { ...paramsOf(place), personal });

  function linkFor({ code, where }: RowOf<'/priorities'>) {
    const page = PAGES[code];
    const href = page ? seesDetail && hrefOf({ ...place, page, options: {} }) : where && callsHref(place, { where });
    return href && <a href={href}>See the {page ?? 'calls'}</a>;
  }

  return (
    <Loaded asking={priorities} isQuiet>
      {({ rows }) =>
        rows.length > 0 && (
          <ol class="priorities" aria-label="Most worth doing">
            {rows.map((row) => (
              <li key={`${row.code} ${row.subject}`} class="panel">
                <p>
                  <Prose text={row.text} />
                </p>
                <p class="muted">
                  {!(row.code === 'best_rule' && seesDetail) && <Prose text={row.action} />} {linkFor(row)}
                </p>
              </li>
            ))}
          </ol>
        )
      }
    </Loaded>
  );
}
