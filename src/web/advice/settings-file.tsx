import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { discardWarning, parseSettings, whyDiscarded } from '../../permissions/rules/parse-settings.ts';
import { Panel } from '../components/panel.tsx';

export interface Settings {
  readonly name: string;
  readonly content: Readonly<Record<string, unknown>>;
  /** All that leaves the browser: the rest of a settings file may hold secrets. */
  readonly body: { readonly permissions: unknown };
  readonly warning: string | undefined;
}

interface Props {
  readonly title: string;
  readonly note: string;
  readonly settings: Settings | undefined;
  onRead(settings: Settings | undefined): void;
  /** More fields. */
  readonly children?: ComponentChildren;
}

const MOST_BYTES = 5_000_000;

async function read(file: File): Promise<Settings> {
  const { name, size } = file;
  if (size > MOST_BYTES) throw new Error(`${name} is over 5 MB, so it is no settings file`);
  const text = await file.text();
  const content = parseSettings(text, name);
  const why = whyDiscarded(text);
  return { name, content, body: { permissions: content.permissions }, warning: why && discardWarning(name, why) };
}

export function SettingsFile({ title, note, settings, onRead, children }: Props) {
  const [fault, setFault] = useState('');
  async function choose(input: HTMLInputElement) {
    const [file] = input.files ?? [];
    if (!file) return;
    setFault('');
    onRead(await read(file).catch(({ message }: Error) => void setFault(message)));
    // So that the same file can be chosen again once it is mended.
    input.value = '';
  }
  return (
    <Panel title={title} note={`${note}. Only its permissions are sent, and they are not stored`}>
      <div class="actions fields">
        <label class="button file">
          {settings?.name ?? 'Choose a settings file'}
          <input type="file" accept=".json,.jsonc" onChange={({ currentTarget }) => choose(currentTarget)} />
        </label>
        {children}
      </div>
      {(fault || settings?.warning) && (
        <p class="notice bad" role="alert">
          {fault || settings?.warning}
        </p>
      )}
    </Panel>
  );
}
