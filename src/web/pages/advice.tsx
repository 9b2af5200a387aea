import { settingsOf } from '../../permissions/proposals/settings-of.ts';
import { RuleList } from '../advice/rule-list.tsx';
import { Simulation } from '../advice/simulation.tsx';
import { useTicks } from '../advice/use-ticks.ts';
import { whyNoRules } from '../advice/why-no-rules.ts';
import type { Answer } from '../api/answers.ts';
import type { Request } from '../api/request.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Breakdown } from '../calls/breakdown.tsx';
import { ExportButton } from '../components/export-button.tsx';
import { Facts } from '../components/facts.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Badge } from '../components/name.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { Panel } from '../components/panel.tsx';
import { Prose } from '../components/prose.tsx';
import { usePlace } from '../place/place.ts';
import { BASH, narrow, paramsOf } from '../place/scope.ts';
import { counted, formatDuration, formatRate } from '../words/formats.ts';

type Advised = Answer<'/advice'>;

const COLUMNS = ['wait', 'prompts', 'approval_rate', 'median_wait', 'blocked_rate'] as const;
const namesOf = (rules: readonly { rule: string }[]) => rules.map(({ rule }) => rule);

export function Advice() {
  const place = usePlace();
  const advice = useAnswer('/advice', paramsOf(place));
  return (
    <Loaded asking={advice}>
      {(answer) =>
        answer.total.calls === 0 ? (
          <NothingHere what="Bash calls" />
        ) : (
          <>
            <Rules advice={answer} request={advice.request} />
            <Breakdown
              title="Programs"
              note="Where people wait, with or without command text"
              scope={narrow(place, BASH)}
              by="bash_argv0"
              measures={COLUMNS}
            />
          </>
        )
      }
    </Loaded>
  );
}

function Rules({ advice, request }: { advice: Advised; request: Request }) {
  const { rows, deny_candidates, withheld } = advice;
  // A rule that is worth denying is not also offered as one to allow.
  const unproven = advice.unproven.filter(({ rule }) => !namesOf(deny_candidates).includes(rule));
  const allow = useTicks('allow', namesOf([...rows, ...unproven]), namesOf(rows));
  const ticked = [...rows, ...unproven].filter(({ rule }) => allow.ticked.includes(rule));
  const deny = useTicks('deny', namesOf(deny_candidates), []);
  return (
    <div class="workbench">
      <Panel
        title="Rules to allow"
        note="In the order to adopt them. No wait is counted twice"
        actions={rows.length > 0 && <ExportButton name="rules" request={request} />}
      >
        {rows.length === 0 && (
          <Empty>
            <Prose text={whyNoRules(advice)} />
          </Empty>
        )}
        <RuleList
          rules={rows}
          most={rows.length}
          ticks={allow}
          remarkOn={({ scope, notes }) => (
            <>
              {scope && <Badge>{scope} settings</Badge>} {notes.join(' ')}
            </>
          )}
        />
      </Panel>
      <div class="workbench-side">
        <Simulation {...settingsOf(ticked).permissions} deny={deny.ticked} />
      </div>
      {unproven.length > 0 && (
        <Panel title="Not proven" note="Their evidence falls short. Tick one to see what it would let through">
          <RuleList rules={unproven} most={3} ticks={allow} remarkOn={(rule) => shortfallOf(rule, advice)} />
        </Panel>
      )}
      {deny_candidates.length > 0 && (
        <Panel title="Rules to deny" note="Commands that are refused again and again">
          <RuleList
            rules={deny_candidates}
            most={3}
            ticks={deny}
            remarkOn={({ refusals, ran }) =>
              `Refused ${counted(refusals, 'time')}, and ${ran > 0 ? `ran ${counted(ran, 'time')}` : 'never ran'}.`
            }
          />
        </Panel>
      )}
      {withheld.length > 0 && (
        <Panel title="Never proposed" note="Wildcards that would save time and grant too much">
          <RuleList rules={withheld} most={3} remarkOn={({ explanation }) => `${explanation}.`} />
        </Panel>
      )}
      <Unreached {...advice} />
    </div>
  );
}

function shortfallOf(
  { reason, explanation, rejection_rate_bound }: Advised['unproven'][number],
  { thresholds }: Advised,
) {
  if (reason === 'too_few_prompts') return `It needs ${counted(thresholds.min_prompts, 'prompt')}.`;
  if (reason === 'rejection_rate') return `Its rejection rate may be as high as ${formatRate(rejection_rate_bound)}.`;
  return `${explanation}.`;
}

function Unreached({ out_of_reach, command_text: { next_step, prompt_share } }: Advised) {
  const nextStep = prompt_share ? next_step : null;
  if (out_of_reach.length === 0 && !nextStep) return null;
  return (
    <Panel title="What no rule reaches" note={`${formatRate(prompt_share)} of prompts have command text`}>
      <Facts
        facts={out_of_reach.map(({ explanation, prompts, lost_ms }) => [
          explanation,
          `${formatDuration(lost_ms)} at ${counted(prompts, 'prompt')}`,
        ])}
      />
      {nextStep && (
        <p class="notice plain">
          <span>
            <Prose text={nextStep} />
          </span>
        </p>
      )}
    </Panel>
  );
}
