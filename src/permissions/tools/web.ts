import { wordsOf } from '../../shell/words-of.ts';
import { matchesPieces } from '../rules/wildcard.ts';
import { ANYTHING, meant, needOf, type Tool } from './tool.ts';

/** Sites of documentation that are fetched with no rule. Claude Code's list is unpublished: these were observed. */
const PREAPPROVED = wordsOf('docs.python.org');

/** Of a URL, or of a host as it is stored. */
function hostOf(text: string): string | undefined {
  const url = text.includes('://') ? text : `https://${text}`;
  return URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : undefined;
}

export const webFetch: Tool = {
  input: 'url',
  wordsOf: (host) => host.split('.'),
  read(call) {
    const host = call.text ? hostOf(call.text) : undefined;
    const needs = host ? [needOf('WebFetch', host)] : [];
    const refusable = () => ({ deny: needs, ask: needs });
    if (!host) return { call, needs, obstacle: 'incomplete', refusable };
    return PREAPPROVED.has(host) ? { call, needs: [], free: needs, refusable } : { call, needs, refusable };
  },
  pattern(content) {
    const domain = /^domain:([^\s/:]+?)\.?$/.exec(content)?.[1]?.toLowerCase();
    if (content === '*' || domain === '*') return 'all';
    if (!domain) {
      const host = /^(?:domain:)?\s*(?:\w+:\/\/)?([\w*.-]*)/.exec(content)?.[1];
      const problem = 'A WebFetch rule names a domain, with no scheme, port or path.';
      return host
        ? meant(problem, `WebFetch(domain:${host})`)
        : { problem, fix: 'Write WebFetch(domain:example.com).' };
    }
    const isAnyDepth = domain.startsWith('*.');
    const labels = domain.split('.').slice(isAnyDepth ? 1 : 0);
    const pieces = labels.map((label) => label.split('*'));
    return {
      words: labels.filter((label) => !label.includes('*')),
      matches(host) {
        const own = host.split('.');
        const more = own.length - labels.length;
        return (
          (isAnyDepth ? more > 0 : more === 0) && pieces.every((each, at) => matchesPieces(each, own[more + at] ?? ''))
        );
      },
      examples: () =>
        [domain, ...(isAnyDepth ? [`*.${domain}`] : [])].map((each) =>
          needOf('WebFetch', each.replaceAll('*', ANYTHING)),
        ),
    };
  },
};
