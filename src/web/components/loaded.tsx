import type { ComponentChildren } from 'preact';
import type { Asking } from '../api/use-answer.ts';
import { sentence } from '../words/formats.ts';
import { Icon } from './icon.tsx';
import { Prose } from './prose.tsx';

interface Props<T> {
  readonly asking: Asking<T>;
  /** Leaves the answer's warnings to another part of the page. */
  readonly isQuiet?: boolean;
  children(answer: T): ComponentChildren;
}

/** Warnings for those who ask the API. A page says "nothing to compare with", and has PowerShell among its tools. */
const SAID_OTHERWISE = /the period before|shells=all/;

/** An answer with its warnings, or why there is none yet. While a new one loads, the last stays, dimmed. */
export function Loaded<T extends object>({ asking, isQuiet, children }: Props<T>) {
  const { answer, refusal, isLoading, retry } = asking;
  if (refusal?.status === 403) return <Withheld>{sentence(refusal.message)}</Withheld>;
  // While the service is away, the banner says so and the last answer stays.
  if (refusal && !(answer && refusal.status === 0)) {
    return (
      <div class="notice bad" role="alert">
        <span>{sentence(refusal.message)}</span>
        <button type="button" onClick={refusal.status === 401 ? () => location.reload() : retry}>
          {refusal.status === 401 ? 'Give a token' : 'Try again'}
        </button>
      </div>
    );
  }
  if (!answer) return <div class="skeleton" role="status" aria-busy="true" aria-label="Loading" />;
  const { warnings = [] } = answer as { warnings?: string[] };
  return (
    <div class="loaded" aria-busy={isLoading}>
      {warnings
        .filter((warning) => !isQuiet && !SAID_OTHERWISE.test(warning))
        .map((warning) => (
          <p key={warning} class="notice warn">
            <span>
              <Prose text={warning} />
            </span>
          </p>
        ))}
      {children(answer)}
    </div>
  );
}

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

export const Withheld = ({ children }: { children: ComponentChildren }) => (
  <Empty>
    <Icon name="lock" /> {children}
  </Empty>
);
