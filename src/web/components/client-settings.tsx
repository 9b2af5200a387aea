import { POWERSHELL } from '../../shell/shell-tools.ts';
import { clientSettings } from '../../sources/claude-code/client-settings.ts';
import { settingsText } from '../../sources/claude-code/settings-text.ts';
import { token } from '../api/request.ts';
import { changed, go, useChoice, usePlace } from '../place/place.ts';
import { Choice } from './choice.tsx';
import { Copyable } from './copyable.tsx';
import { Panel } from './panel.tsx';

const FORMATS = {
  json: { label: 'Settings file', target: 'Merge into ~/.claude/settings.json' },
  shell: { label: 'Shell', target: 'Paste into the shell that starts Claude Code' },
  powershell: { label: POWERSHELL, target: 'Paste into the PowerShell that starts Claude Code' },
};

export function ClientSettings() {
  const [place, format] = [usePlace(), useChoice('format', FORMATS)];
  const details = place.options?.details === 'on';
  const endpoint = new URL('.', location.href).href.replace(/\/$/, '');
  // A service that guards reading most likely guards ingest too, with a token that this page cannot know.
  const settings = clientSettings({ endpoint, details, token: token.get() ? 'YOUR_INGEST_TOKEN' : undefined });
  return (
    <Panel
      title="Point Claude Code here"
      note="Then start it anew. It ignores these in a project’s own settings"
      actions={<Choice label="Format" option="format" choices={FORMATS} />}
    >
      <Copyable name={FORMATS[format].target} text={settingsText(settings, format)} />
      <label class="tick">
        <input
          type="checkbox"
          checked={details}
          onChange={() => go(changed(place, { options: { details: details ? undefined : 'on' } }))}
        />
        Also send command text, which advice needs to name rules. Secrets are masked before it is stored.
      </label>
    </Panel>
  );
}
