import type { ComponentChildren } from 'preact';
import { hrefOf, useChoice, usePlace } from '../place/place.ts';

interface Props {
  readonly label: string;
  readonly tabs: Readonly<Record<string, { readonly label: string; readonly count?: string | undefined }>>;
  /** The chosen tab's content. */
  readonly children: ComponentChildren;
}

/** The views of a page, by the option `view`. Each starts without the search and order of the last. */
export function Tabs({ label, tabs, children }: Props) {
  const [place, chosen] = [usePlace(), useChoice('view', tabs)];
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label}>
        {Object.entries(tabs).map(([view, tab]) => (
          <a
            key={view}
            role="tab"
            href={hrefOf({ ...place, options: { view } })}
            aria-selected={view === chosen}
            tabIndex={view === chosen ? 0 : -1}
            onKeyDown={moveOn}
          >
            {tab.label} {tab.count && <b>{tab.count}</b>}
          </a>
        ))}
      </div>
      <div key={chosen} class="stack" role="tabpanel" aria-label={tabs[chosen]?.label}>
        {children}
      </div>
    </>
  );
}

function moveOn(event: KeyboardEvent): void {
  const tab = event.currentTarget as HTMLElement;
  const all = [...(tab.parentElement?.children ?? [])] as HTMLElement[];
  const at = all.indexOf(tab);
  const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[event.key];
  if (next === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  all.at(next)?.focus();
  all.at(next)?.click();
}
