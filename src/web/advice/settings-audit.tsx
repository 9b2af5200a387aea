import type { Answer, RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { saveFile } from '../components/export-button.tsx';
import { Facts } from '../components/facts.tsx';
import { Fold } from '../components/fold.tsx';
import { Icon } from '../components/icon.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Badge } from '../components/name.tsx';
import { Panel } from '../components/panel.tsx';
import { Prose } from '../components/prose.tsx';
import { usePlace } from '../place/place.ts';
import { paramsOf } from '../place/scope.ts';
import { counted, formatCount, printable } from '../words/formats.ts';
import type { Settings } from './settings-file.tsx';

const CHANGES = {
  newly_prompted: 'Would now ask a person',
  newly_blocked: 'Would now be blocked',
  newly_allowed: 'Would now run unasked',
  unjudged: 'Cannot be judged',
} as const;

export function SettingsAudit({ settings }: { settings: Settings }) {
  const audit = useAnswer('/advice/audit', paramsOf(usePlace()), { body: settings.body });
  return (
    <Loaded asking={audit}>
      {(answer) => {
        const { rows } = answer;
        if (rows.length === 0) return <Empty>This file has no permission rules.</Empty>;
        const faulty = rows.filter(({ findings }) => findings.length > 0);
        return (
          <div class="workbench">
            <Panel title="Findings" note={`In ${formatCount(faulty.length)} of ${counted(rows.length, 'rule')}`}>
              <Fold items={[...faulty, ...rows.filter((row) => !faulty.includes(row))]} most={faulty.length}>
                {(shown) => (
                  <ul class="entries">
                    {shown.map((row, index) => (
                      <AuditedRule key={index} {...row} />
                    ))}
                  </ul>
                )}
              </Fold>
            </Panel>
            <div class="workbench-side">{!audit.isLoading && <Tidied audit={answer} file={settings} />}</div>
          </div>
        );
      }}
    </Loaded>
  );
}

function AuditedRule({ rule, list, matches, findings, tidied }: RowOf<'/advice/audit'>) {
  return (
    <li>
      <div class="entry-head">
        <Badge>{list}</Badge> <code>{printable(rule)}</code>
        {tidied !== 'kept' && <Badge tone="warn">{tidied}</Badge>}
        <span class="muted">{matches !== null && counted(matches, 'match', 'matches')}</span>
      </div>
      {findings.map(({ code, message, fix }) => (
        <p key={code}>
          <Prose text={message} />{' '}
          <span class="muted">
            <Prose text={fix} />
          </span>
        </p>
      ))}
    </li>
  );
}

function Tidied({ audit: { rows, replay, settings }, file }: { audit: Answer<'/advice/audit'>; file: Settings }) {
  const count = (how: string) => rows.filter(({ tidied }) => tidied === how).length;
  const save = () => saveFile(file.name, `${JSON.stringify({ ...file.content, ...settings }, null, 2)}\n`);
  const changes = Object.keys(CHANGES) as (keyof typeof CHANGES)[];
  return (
    <Panel
      title="The tidied file"
      note={`${counted(count('dropped'), 'rule')} dropped and ${formatCount(count('mended'))} mended, replayed against ${counted(replay.calls, 'call')}`}
    >
      <Facts facts={changes.map((name) => [CHANGES[name], formatCount(replay[name].calls)])} />
      {changes.flatMap((name) =>
        replay[name].examples.map((example) => (
          <p key={`${name} ${example}`} class="footnote">
            {CHANGES[name]}: <code>{printable(example)}</code>
          </p>
        )),
      )}
      <button type="button" class="primary" onClick={save}>
        <Icon name="download" /> Save the tidied file
      </button>
    </Panel>
  );
}
