import type { ComponentChildren } from 'preact';
import { SHELL_TOOLS } from '../../shell/shell-tools.ts';
import type { Answer } from '../api/answers.ts';
import { Fold } from '../components/fold.tsx';
import { useService } from '../frame/service.ts';
import { hrefOf, usePlace } from '../place/place.ts';
import { LOCAL, narrow } from '../place/scope.ts';
import { counted, formatDuration, formatRate, formatTime, printable } from '../words/formats.ts';
import type { Ticks } from './use-ticks.ts';

type Evidence = Omit<Answer<'/advice'>['withheld'][number], 'reason' | 'explanation'>;

/** Such a rule spells out what it allows, and its calls can be searched for. */
export const isOfCommands = (rule: string) => SHELL_TOOLS.some((tool) => rule.startsWith(tool));

interface Props<Rule> {
  readonly rules: readonly Rule[];
  readonly most: number;
  /** Without these, the rules cannot be chosen. */
  readonly ticks?: Ticks;
  /** What to know about a rule before choosing it. */
  remarkOn(rule: Rule): ComponentChildren;
}

export function RuleList<Rule extends Evidence>({ rules, most, ticks, remarkOn }: Props<Rule>) {
  // A rule that is ticked is never folded away.
  const lastTicked = rules.findLastIndex(({ rule }) => ticks?.ticked.includes(rule));
  return (
    <Fold items={rules} most={Math.max(most, lastTicked + 1)}>
      {(shown) => (
        <ul class={`entries ${ticks ? 'ticked' : ''}`}>
          {shown.map((each) => (
            <li key={each.rule}>
              <div class="entry-head">
                {ticks ? (
                  <label class="tick">
                    <input
                      type="checkbox"
                      checked={ticks.ticked.includes(each.rule)}
                      onChange={() => ticks.toggle(each.rule)}
                    />
                    <code>{each.rule}</code>
                  </label>
                ) : (
                  <code>{each.rule}</code>
                )}
                <span>
                  <b>{formatDuration(each.lost_ms)}</b> <span class="muted">at {counted(each.prompts, 'prompt')}</span>
                </span>
              </div>
              <p class="muted">{remarkOn(each)}</p>
              <Examples {...each} />
            </li>
          ))}
        </ul>
      )}
    </Fold>
  );
}

function Examples({
  rule,
  fences,
  people,
  repositories,
  approval_rate,
  rejections,
  examples,
  refused_examples,
}: Evidence) {
  const [scope, { varies }] = [narrow(usePlace(), LOCAL), useService()];
  const command = (search: string) => (
    <a
      href={
        isOfCommands(rule) ? hrefOf({ ...scope, page: 'calls', options: { search: search.slice(0, 200) } }) : undefined
      }
    >
      <code>{printable(search)}</code>
    </a>
  );
  const facts = [
    approval_rate !== null && `${formatRate(approval_rate)} approved`,
    rejections > 0 && counted(rejections, 'rejection'),
    varies('user') && counted(people, 'person', 'people'),
    varies('repository') && counted(repositories, 'repository', 'repositories'),
    fences.length > 0 && `comes with ${counted(fences.length, 'ask rule')}`,
  ];
  return (
    <details class="examples">
      <summary>{facts.filter(Boolean).join(' · ') || 'Examples'}</summary>
      <ul>
        {examples.map((example) => (
          <li key={example}>{command(example)}</li>
        ))}
        {refused_examples.map((refused, index) => (
          <li key={index}>
            {command(refused.command)}{' '}
            <span class="muted">
              refused by {refused.refused_by}, {formatTime(refused.time)}
            </span>
          </li>
        ))}
        {fences.map((fence) => (
          <li key={fence}>
            <span class="muted">Still asks:</span> <code>{fence}</code>
          </li>
        ))}
      </ul>
    </details>
  );
}
