import { isIP } from 'node:net';
import { holdsSecrets } from '../../shell/meaning/risky-paths.ts';
import { BASH, POWERSHELL } from '../../shell/shell-tools.ts';
import { wordsOf } from '../../shell/words-of.ts';
import { parseRule } from '../rules/rule.ts';
import { RuleList } from '../rules/rule-list.ts';
import { guessed } from '../tools/files.ts';
import { below, isKnown, NOWHERE } from '../tools/place.ts';
import type { Need } from '../tools/tool.ts';
import { commandRules } from './command-rules.ts';
import { folderRules, hasSecretName, SECRET_NAMES } from './folder-rules.ts';
import { PLAIN_RULE, type PossibleRule, type Withheld } from './possible-rule.ts';
import { DIRECTORY, MODE } from './settings-of.ts';

/** The mode also lets a few commands change files. */
const FENCED_IN_MODE = ['rm *', 'rmdir *', 'mv *', 'cp *', 'sed *-i*'];

export const ACCEPT_EDITS: PossibleRule = {
  ...PLAIN_RULE,
  rule: `${MODE}acceptEdits`,
  tool: 'Edit',
  start: '\0',
  isExact: false,
  isFamily: true,
  fences: [
    ...[...SECRET_NAMES, '.github/**'].map((name) => `Edit(${name})`),
    ...FENCED_IN_MODE.map((command) => `Bash(${command})`),
  ],
  exposes: 'It changes any file in the working directory but the usual secrets, and takes the place of auto mode.',
};

/** Whoever asks can read what is sent to these, or they lie inside the network. */
const OPEN_HOST =
  /^[^.]*$|(?:^|\.)(?:localhost|local|internal|webhook\.site|requestbin\.\w+|pipedream\.net|pastebin\.com|ngrok[\w-]*\.\w+|nip\.io)$/;
const anyOf = (words: string) => new RegExp(`_(?:${[...wordsOf(words)].join('|')})s?_`);
/** A rule for an MCP tool admits any input, and only its name says what it does. */
const TOOL_DANGERS: readonly [Withheld, RegExp][] = [
  ['execution', anyOf('exec execute eval evaluate run invoke trigger shell bash command script sql query(?!_docs)')],
  [
    'deletion',
    anyOf(`delete remove drop destroy purge prune truncate wipe clear reset write overwrite edit replace move rollback
      restore terminate kill stop restart reboot shutdown drain scale cancel revoke disable uninstall`),
  ],
  [
    'publishing',
    anyOf(`publish deploy release apply push merge approve send post reply forward share invite grant upload pay payment
      payout charge refund transfer purchase buy order`),
  ],
  ['network', anyOf('fetch navigate http curl url')],
  ['secrets', anyOf('secret credential password token key env environment variable file')],
];

export interface RulesFor {
  readonly rules: PossibleRule[];
  /** Their fences would stop it. */
  readonly isFenced: boolean;
  /** No wildcard may admit it, however harmless that is otherwise. */
  readonly isRisky: boolean;
}

/** What would cover one need of a call that was made in a mode. */
export function rulesFor(need: Need, mode: string | null = null): RulesFor {
  const { tool, text, place } = need;
  if (tool === BASH || tool === POWERSHELL) return commandRules(need);
  if (!place) return { rules: namedRules(tool, text), isFenced: false, isRisky: false };
  const rules = folderRules({ ...need, place }, mode);
  const own = below(place.cwd, text) ?? text.slice(text.lastIndexOf('/'));
  const isInside = below(place.cwd, text) !== undefined && !text.includes('/.github/');
  return {
    rules: tool === 'Edit' && isInside ? [...rules, ACCEPT_EDITS] : rules,
    isFenced: hasSecretName(own),
    isRisky: holdsSecrets(text),
  };
}

function namedRules(tool: string, subject: string): PossibleRule[] {
  const named = (rule: string, exposes: string, danger?: Withheld) => [
    { ...PLAIN_RULE, rule, tool, start: subject, isExact: true, isFamily: true, danger, exposes },
  ];
  if (tool === 'WebSearch') return named(tool, 'It searches for any words, and Claude reads what comes back.');
  if (/^mcp__[\w.-]+__[\w.-]+$/.test(tool)) {
    const words = `_${tool.slice(tool.indexOf('__', 5)).replace(/[-.]|(?<=[a-z])(?=[A-Z])/g, '_')}_`.toLowerCase();
    return named(tool, 'It calls this tool with any input.', TOOL_DANGERS.find(([, each]) => each.test(words))?.[0]);
  }
  if (!/^[\w.:-]{1,200}$/.test(subject)) return [];
  if (tool === 'Skill')
    return named(`Skill(${subject})`, 'It runs the skill, with the tools that the skill allows itself.');
  if (tool !== 'WebFetch') return [];
  const exposes = 'It fetches any page of this host. An address can carry data there, and a page can instruct Claude.';
  return named(
    `WebFetch(domain:${subject})`,
    exposes,
    isIP(subject) || OPEN_HOST.test(subject) ? 'network' : undefined,
  );
}

/** Finds every one of some rules that may cover a need. Where a working directory is in doubt, any will do. */
export function matcherOf(rules: readonly PossibleRule[]): (need: Need, isPlaced?: boolean) => PossibleRule[] {
  const byText = new Map<string, PossibleRule[]>();
  for (const each of rules) {
    const text = each.rule.startsWith(DIRECTORY) ? `Edit(${each.start}**)` : each.rule;
    byText.set(text, [...(byText.get(text) ?? []), each]);
  }
  const list = new RuleList([...byText.keys()].map((text) => parseRule(text, 'allow')));
  return (need, isPlaced = false) => {
    const { place } = need;
    const anywhere =
      place && !isPlaced && isKnown(need.text) && guessed({ ...need, place: { ...place, cwd: NOWHERE.cwd } });
    // What may be edited may be read.
    const tools = need.tool === 'Read' ? ['Read', 'Edit'] : [need.tool];
    const patterns = tools.flatMap((tool) => list.matching({ ...(anywhere || need), tool }));
    const found = [...list.naming(need), ...patterns].map(({ text }) => text);
    if (place && need.isFreeIn === 'acceptEdits' && (anywhere || below(place.cwd, need.text) !== undefined)) {
      found.push(ACCEPT_EDITS.rule);
    }
    return [...new Set(found)].flatMap((text) => byText.get(text) ?? []);
  };
}
