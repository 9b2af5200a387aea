import { useState } from 'preact/hooks';
import { Icon } from '../components/icon.tsx';
import { hrefOf, usePlace } from '../place/place.ts';
import { ALL } from '../place/scope.ts';
import { isFixed, timeOf } from '../place/zone.ts';

/** Copies the address with ages turned into times, so that it shows the same calls tomorrow. */
export function CopyLink() {
  const place = usePlace();
  const [copied, setCopied] = useState<object>();

  function copy() {
    const fixed = (end = 'now') => (end === ALL || isFixed(end) ? end : (new Date(timeOf(end)).toJSON() ?? end));
    const range = { from: fixed(place.from), to: fixed(place.to) };
    const { href } = new URL(
      hrefOf({ ...place, ...range, options: { ...place.options, cursor: undefined } }),
      location.href,
    );
    // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(href))
      .then(
        () => setCopied(place),
        () => prompt('Copy this link', href),
      );
  }

  return (
    <button type="button" onClick={copy} aria-live="polite" title="Copy a link to this range">
      <Icon name={copied === place ? 'tick' : 'copy'} /> {copied === place ? 'Copied' : 'Link'}
    </button>
  );
}
