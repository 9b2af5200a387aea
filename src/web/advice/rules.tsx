import { settingsOf } from '../../permissions/proposals/settings-of.ts';
import type { Answer } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Breakdown } from '../calls/breakdown.tsx';
import { ExportButton } from '../components/export-button.tsx';
import { Facts } from '../components/facts.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Badge } from '../components/name.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { Panel } from '../components/panel.tsx';
import { Prose } from '../components/prose.tsx';
import { useService } from '../frame/service.ts';
import { usePlace } from '../place/place.ts';
import { BASH, narrow, paramsOf } from '../place/scope.ts';
import { counted, formatDuration, formatRate } from '../words/formats.ts';
import { isOfCommands, RuleList } from './rule-list.tsx';
import { Simulation } from './simulation.tsx';
import { Unattended } from './unattended.tsx';
import { useTicks } from './use-ticks.ts';
import { whyNoRules } from './why-no-rules.ts';

type Advised = Answer<'/advice'>;

const COLUMNS = ['wait', 'prompts', 'approval_rate', 'median_wait', 'blocked_rate'] as const;
const namesOf = (rules: readonly { rule: string }[]) => rules.map(({ rule }) => rule);

export function Rules() {
  const place = usePlace();
  const advice = useAnswer('/advice', { ...paramsOf(place), personal: useService().personal });
  return (
    <Loaded asking={advice}>
      {(answer) =>
        answer.all_tools.calls === 0 ? (
          <NothingHere what="calls" />
        ) : (
          <>
            <Workbench advice={answer} />
            <Breakdown
              title="Programs"
              note="Where people wait for Bash, with or without command text"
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

function Workbench({ advice }: { advice: Advised }) {
  const { rows, deny_candidates, withheld } = advice;
  // A rule that is worth denying is not also offered as one to allow.
  const unproven = advice.unproven.filter(({ rule }) => !namesOf(deny_candidates).includes(rule));
  const allow = useTicks('allow', namesOf([...rows, ...unproven]), namesOf(rows));
  const ticked = [...rows, ...unproven].filter(({ rule }) => allow.ticked.includes(rule));
  const deny = useTicks('deny', namesOf(deny_candidates), []);
  const chosen = [
    ...ticked.map((rule) => ({ list: 'allow', ...rule })),
    ...deny_candidates.filter(({ rule }) => deny.ticked.includes(rule)).map((rule) => ({ list: 'deny', ...rule })),
  ];
  // What holds for every rule is said once. Fences come with a ticked rule, so no command is needed to print them.
  const shared =
    rows[0]?.notes.filter((note) => rows.length > 1 && rows.every(({ notes }) => notes.includes(note))) ?? [];
  const isForPage = (note: string) => !note.includes('`toolscope');
  return (
    <div class="workbench">
      <Panel
        title="Rules to allow"
        note="In the order to adopt them. No wait is counted twice"
        actions={chosen.length > 0 && <ExportButton name="ticked rules" of={chosen} />}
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
          remarkOn={({ rule, scope, exposes, notes }) => (
            <>
              {scope && <Badge>{scope} settings</Badge>} {!isOfCommands(rule) && exposes}{' '}
              <Prose text={notes.filter((note) => isForPage(note) && !shared.includes(note)).join(' ')} />
            </>
          )}
        />
        {shared.some(isForPage) && <p class="footnote">For each: {shared.filter(isForPage).join(' ')}</p>}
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
      <Unattended {...advice.unattended} />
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
    <Panel title="What no rule reaches" note={`${formatRate(prompt_share)} of Bash prompts have command text`}>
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
