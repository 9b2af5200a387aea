import { useState } from 'preact/hooks';
import { AdoptedField, Outcome } from '../advice/outcome.tsx';
import { Rules } from '../advice/rules.tsx';
import { SettingsAudit } from '../advice/settings-audit.tsx';
import { type Settings, SettingsFile } from '../advice/settings-file.tsx';
import { Tabs } from '../components/tabs.tsx';
import { useChoice } from '../place/place.ts';

const VIEWS = { rules: { label: 'Rules' }, audit: { label: 'Audit a file' }, outcome: { label: 'Did it work?' } };

export function Advice() {
  const view = useChoice('view', VIEWS);
  const [settings, onRead] = useState<Settings>();
  const file = { settings, onRead };
  return (
    <Tabs label="Advice" tabs={VIEWS}>
      {view === 'rules' && <Rules />}
      {view === 'audit' && (
        <>
          <SettingsFile title="Your settings" note="Each rule is tried on the calls of this range" {...file} />
          {settings && <SettingsAudit settings={settings} />}
        </>
      )}
      {view === 'outcome' && (
        <>
          <SettingsFile title="What you adopted" note="The time before it is set beside the time after" {...file}>
            <AdoptedField />
          </SettingsFile>
          {settings && <Outcome settings={settings} />}
        </>
      )}
    </Tabs>
  );
}
