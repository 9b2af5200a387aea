import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface Props {
  readonly label: ComponentChildren;
  readonly isCurrent?: boolean;
  children(close: () => void): ComponentChildren;
}

/** A button that opens a small form under it. Escape, and a click or the focus elsewhere, close it. */
export function Menu({ label, isCurrent, children }: Props) {
  const [isOpen, setIsOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  function close() {
    setIsOpen(false);
    button.current?.focus();
  }
  useLayoutEffect(() => {
    if (!isOpen) return;
    const closing = new AbortController();
    const isInside = ({ target }: Event) => button.current?.parentElement?.contains(target as Node);
    for (const name of ['pointerdown', 'focusin']) {
      addEventListener(name, (event) => isInside(event) || setIsOpen(false), { signal: closing.signal });
    }
    addEventListener('keydown', ({ key }) => key === 'Escape' && close(), { signal: closing.signal });
    return () => closing.abort();
  }, [isOpen]);

  return (
    <div class="menu">
      <button
        ref={button}
        type="button"
        aria-expanded={isOpen}
        aria-current={isCurrent}
        onClick={() => setIsOpen(!isOpen)}
      >
        {label}
      </button>
      {isOpen && <div class="menu-sheet">{children(close)}</div>}
    </div>
  );
}
