import type { Answer } from '../api/answers.ts';
import { Copyable } from '../components/copyable.tsx';
import { Fold } from '../components/fold.tsx';
import { Panel } from '../components/panel.tsx';
import { counted, formatCount, printable } from '../words/formats.ts';

export function Unattended({ blocked, unblocked, rows, settings }: Answer<'/advice'>['unattended']) {
  if (rows.length === 0) return null;
  return (
    <Panel title="Unattended runs" note={`${counted(blocked, 'call')} refused for want of a person to ask`}>
      <Fold items={rows} most={3}>
        {(shown) => (
          <ul class="entries">
            {shown.map((row, index) => (
              <li key={index}>
                <div class="entry-head">
                  <code>{printable(row.rule)}</code> <span class="muted">{formatCount(row.blocked)} refused</span>
                </div>
                {row.explanation && <p class="muted">Not proposed. {row.explanation}.</p>}
              </li>
            ))}
          </ul>
        )}
      </Fold>
      {unblocked > 0 && (
        <Copyable
          name={`For those runs: lets up to ${formatCount(unblocked)} run`}
          text={JSON.stringify(settings, null, 2)}
        />
      )}
    </Panel>
  );
}
