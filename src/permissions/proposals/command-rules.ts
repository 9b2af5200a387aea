import type { Family } from '../../shell/programs/entry.ts';
import { MASK } from '../../shell/secrets/mask-secrets.ts';
import { BASH } from '../../shell/shell-tools.ts';
import { WAS_DROPPED } from '../../shell/split-command.ts';
import { matchesPieces } from '../rules/wildcard.ts';
import type { Need } from '../tools/tool.ts';
import { familyOf } from './family-of.ts';
import type { PossibleRule } from './possible-rule.ts';

const LONGEST_EXACT = 200;
/** How many words a wildcard may have beyond those of its family. */
const EXTRA_WORDS = 2;
const MOST_FENCED_FAMILIES = 1000;

const unquoted = (word: string) => word.replace(/['"\\]/g, '');

/** The exact rule for a command, and the wildcards from its family's on. Nothing broader is ever of use. */
export function commandRules({ tool, text }: Need) {
  const [, variables = '', command = ''] = /^((?:\w+=\S* +)*)(.*)$/s.exec(text) ?? [];
  const words = command.split(/[ \t]+/);
  const values = words.map(unquoted);
  const family = familyOf(values);
  const { danger, length, runsRepositoryCode = false } = family;
  // The table knows programs, and no cmdlets.
  const barsExact = family.barsExact || (tool !== BASH && !runsRepositoryCode);
  const { options, fences } = fencesOf(`${tool}(${words.slice(0, length).join(' ')}`, family);
  const dangerIn = (count: number) => {
    const rest = options.length > 0 ? ['', ...values.slice(length, count)].join(' ') : '';
    return options.some((pieces) => matchesPieces(pieces, rest)) ? 'execution' : undefined;
  };
  const fenced = dangerIn(words.length);
  const code = runsRepositoryCode ? ', and so code from the repository, which Claude can edit.' : '.';

  const rules: PossibleRule[] = [];
  const isWritable = text.length <= LONGEST_EXACT && !/[*\\\n]|[^\P{C}]/u.test(text) && !text.includes(MASK);
  if (isWritable && !/[$`<]/.test(text) && text.search(WAS_DROPPED) < 0 && !/['"]/.test(variables)) {
    rules.push({
      rule: `${tool}(${text.replace(/[()]/g, '\\$&')})`,
      tool,
      start: text,
      isExact: true,
      danger: (barsExact && danger) || fenced,
      isFamily: false,
      runsRepositoryCode,
      fences: [],
      exposes: `It runs this one command${code}`,
    });
  }
  const plain = words.findIndex((word) => !/^[\w./:@+=-]{1,60}$/.test(word) || word.includes(MASK));
  const most = variables ? 0 : Math.min(plain < 0 ? words.length : plain, length + EXTRA_WORDS);
  for (let count = length; count <= most; count++) {
    const start = `${words.slice(0, count).join(' ')} `;
    rules.push({
      rule: `${tool}(${start}*)`,
      tool,
      start,
      isExact: false,
      // A risk may lie in the words that the wildcard leaves out.
      danger: (danger === 'risk' ? familyOf(values.slice(0, count)).danger : danger) ?? (fenced && dangerIn(count)),
      isFamily: count === length,
      runsRepositoryCode,
      fences,
      exposes: `It runs the command with any arguments${fences.length > 0 ? ' but the fenced ones' : ''}${code}`,
    });
  }
  return { rules, isFenced: fenced !== undefined, isRisky: danger === 'risk' };
}

const NO_FENCES: { options: string[][]; fences: string[] } = { options: [], fences: [] };
const knownFences = new Map<string, typeof NO_FENCES>();

/** `options` are the pieces between the wildcards of each fence. One dash counts only at the start of a word. */
function fencesOf(head: string, { fenced }: Family) {
  if (!fenced) return NO_FENCES;
  let known = knownFences.get(head);
  if (!known) {
    const patterns = fenced.split(/\s+/).map((option) => `*${option.replace(/^-(?!-)/, ' -').replace(/^\*/, '')}*`);
    known = { options: patterns.map((each) => each.split('*')), fences: patterns.map((each) => `${head}${each})`) };
    if (knownFences.size === MOST_FENCED_FAMILIES) knownFences.clear();
    knownFences.set(head, known);
  }
  return known;
}
