import { useRef, useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

/** A text to paste elsewhere. `name` says what it is. */
export function Copyable({ name, text, isProse }: { name: string; text: string; isProse?: boolean }) {
  const block = useRef<HTMLPreElement>(null);
  const [last, setLast] = useState<{ text: string; outcome: string }>();
  const outcome = last?.text === text ? last.outcome : undefined;

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setLast({ text, outcome: 'Copied' });
    } catch {
      // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setLast({ text, outcome: 'Selected: press Ctrl+C or ⌘C' });
    }
  }

  return (
    <div class={`copyable ${isProse ? 'prose' : ''}`}>
      <div>
        <span>{name}</span>
        <button type="button" onClick={copy} aria-live="polite">
          <Icon name={outcome ? 'tick' : 'copy'} /> {outcome ?? 'Copy'}
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long text must scroll by keyboard */}
      <pre ref={block} tabIndex={0}>
        {text}
      </pre>
    </div>
  );
}
