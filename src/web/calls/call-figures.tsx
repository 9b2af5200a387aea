import type { Answer } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Change, Figure } from '../components/figure.tsx';
import { useTimescale } from '../frame/service.ts';
import { paramsOf, type Scope } from '../place/scope.ts';
import { counted, formatDuration } from '../words/formats.ts';
import { MEASURES, type Measure } from '../words/measures.ts';
import { useCallsHref } from './use-calls-href.ts';

const { calls, wait, prompt_rate, blocked_rate, failure_rate } = MEASURES;
const SHOWN: readonly Measure[] = [calls, wait, prompt_rate, blocked_rate, failure_rate];

/** The five headline figures of a scope, each with its trend and against the period before. */
export function CallFigures({
  scope,
  stats,
}: {
  scope: Scope;
  stats: Pick<Answer<'/stats'>, 'total' | 'is_comparable'>;
}) {
  const { total, is_comparable } = stats;
  const callsHref = useCallsHref();
  const { interval, bucketsOf } = useTimescale(scope);
  const { answer } = useAnswer('/stats', { ...paramsOf(scope), interval });
  const buckets = bucketsOf(answer?.rows ?? []);
  const { previous } = total;
  // Where there were no calls, an amount is 0 and a rate is unknown.
  const trendOf = (measure: Measure) =>
    buckets.map(({ rows: [row] }) => (row ? measure.of(row) : measure === calls || measure === wait ? 0 : null));

  return (
    <>
      <div class="figures">
        {SHOWN.map((measure) => (
          <Figure
            key={measure.label}
            {...measure}
            value={measure.of(total)}
            href={callsHref(scope, measure)}
            trend={answer && trendOf(measure)}
          >
            {previous && (
              <Change
                value={measure.of(total)}
                before={is_comparable && previous.calls > 0 ? measure.of(previous) : null}
                format={measure.format}
                isNeutral={measure === calls}
              />
            )}
          </Figure>
        ))}
      </div>
      {Boolean(total.away_prompts) && (
        <p class="footnote">
          {counted(total.away_prompts ?? 0, 'prompt')} stayed open, the longest for{' '}
          {formatDuration(total.prompt_wait_ms.max)}. The time that people were away is not counted as lost.
        </p>
      )}
      {total.prompt_unknown > 0 && (
        <p class="footnote">
          Who decided is unknown for{' '}
          <a href={callsHref(scope, { where: { decided_by: 'unknown' } })}>{counted(total.prompt_unknown, 'call')}</a>,
          which time lost and the prompt and block rates leave out.
        </p>
      )}
      {total.prompts > total.prompt_wait_ms.count && (
        <p class="footnote">The wait of {counted(total.prompts - total.prompt_wait_ms.count, 'prompt')} is unknown.</p>
      )}
    </>
  );
}
