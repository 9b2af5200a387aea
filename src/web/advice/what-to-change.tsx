import { useAnswer } from '../api/use-answer.ts';
import { Empty, Loaded, Withheld } from '../components/loaded.tsx';
import { Panel } from '../components/panel.tsx';
import { Prose } from '../components/prose.tsx';
import { useService } from '../frame/service.ts';
import { hrefOf, usePlace } from '../place/place.ts';
import { paramsOf } from '../place/scope.ts';
import { counted, formatDuration, formatRate } from '../words/formats.ts';
import { whyNoRules } from './why-no-rules.ts';

const MOST_SHOWN = 4;

/** The start of the advice, for the overview. */
export function WhatToChange() {
  const { from, to, filters } = usePlace();
  const { seesDetail } = useService();
  const href = hrefOf({ page: 'advice', from, to, filters });
  const review = (
    <a class="button primary" href={href}>
      Review the advice
    </a>
  );
  return (
    <Panel title="What to change" note="Allow rules, replayed against this range" actions={seesDetail && review}>
      {seesDetail ? (
        <BestRules href={href} />
      ) : (
        <Withheld>Advice is made from commands, which your token may not read.</Withheld>
      )}
    </Panel>
  );
}

function BestRules({ href }: { href: string }) {
  const advice = useAnswer('/advice', paramsOf(usePlace()));
  return (
    <Loaded asking={advice} isQuiet>
      {(answer) => {
        const { rows, removed } = answer;
        if (rows.length === 0)
          return (
            <Empty>
              <Prose text={whyNoRules(answer)} />
            </Empty>
          );
        return (
          <>
            <ul class="bars savings">
              {rows.slice(0, MOST_SHOWN).map(({ rule, lost_ms, prompts }) => (
                <li key={rule}>
                  <a href={href}>
                    <code class="bars-name">{rule}</code>
                    <b>−{formatDuration(lost_ms)}</b>
                    <span class="bars-note">{counted(prompts, 'prompt')}</span>
                  </a>
                </li>
              ))}
            </ul>
            <p class="notice good">
              <span>
                {counted(rows.length, 'rule')} would have saved up to <b>{formatDuration(removed.lost_ms)}</b>, which is{' '}
                <b>{formatRate(removed.all_tools_lost_share)}</b> of the time lost at all prompts.
              </span>
            </p>
          </>
        );
      }}
    </Loaded>
  );
}
