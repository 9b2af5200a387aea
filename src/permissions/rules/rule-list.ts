import type { Need, ToolCall } from '../tools/tool.ts';
import { toolOf } from '../tools/tools.ts';
import type { Rule } from './rule.ts';
import { matchesPieces } from './wildcard.ts';

/** The key of the rules that have no word to be found by. */
const ANY_WORD = '';

/** One of allow, ask and deny. A rule is found by one of its words, so thousands cost little more than one. */
export class RuleList {
  readonly rules: readonly Rule[];
  readonly #byWord = new Map<string, Map<string, Rule[]>>();
  readonly #byName = new Map<string, readonly Rule[]>();
  readonly #byText = new Map<string, Rule[]>();
  readonly #order: ReadonlyMap<Rule, number>;
  readonly #naming: readonly { rule: Rule; pieces: readonly string[] }[];
  readonly #directories: readonly string[];

  /** A relative path in these rules starts in each of `directories` too. */
  constructor(rules: readonly Rule[], directories: readonly string[] = []) {
    this.#directories = directories;
    this.rules = rules.filter((rule) => !rule.fault);
    this.#order = new Map(this.rules.map((rule, at) => [rule, at]));
    this.#naming = this.rules.flatMap((rule) =>
      !rule.pattern || rule.input ? { rule, pieces: rule.tool.split('*') } : [],
    );
    for (const rule of this.rules) {
      if (!this.#byText.get(rule.text)?.push(rule)) this.#byText.set(rule.text, [rule]);
      if (!rule.pattern) continue;
      const index = this.#byWord.get(rule.tool) ?? new Map<string, Rule[]>();
      const sizeOf = (word: string) => index.get(word)?.length ?? 0;
      const { words } = rule.pattern;
      const rarest = words.reduce((a, b) => (sizeOf(b) <= sizeOf(a) ? b : a), words[0] ?? ANY_WORD);
      if (!index.get(rarest)?.push(rule)) index.set(rarest, [rule]);
      this.#byWord.set(rule.tool, index);
    }
  }

  withText(text: string): readonly Rule[] {
    return this.#byText.get(text) ?? [];
  }

  hasPatternFor(tool: string): boolean {
    return this.#byWord.has(tool);
  }

  /** The rules that cover a call by its tool's name or by an input, whatever its text. */
  naming({ tool, input }: ToolCall): readonly Rule[] {
    let named = this.#byName.get(tool);
    if (!named) {
      named = this.#naming.filter(({ rule, pieces }) => names(rule.tool, tool, pieces)).map(({ rule }) => rule);
      this.#byName.set(tool, named);
    }
    return named.filter((rule) => {
      const value = rule.input && input?.[rule.input.name];
      return (
        !rule.input ||
        (value !== undefined && typeof value !== 'object' && matchesPieces(rule.input.pieces, `${value}`))
      );
    });
  }

  /** The rules whose pattern matches a need, each once and in their order. */
  matching(need: Need): Rule[] {
    const index = this.#byWord.get(need.tool);
    if (!index) return [];
    const found = new Set<Rule>();
    for (const text of need.spellings) {
      const tried: Rule[][] = [];
      for (const word of [ANY_WORD, ...(toolOf(need.tool).wordsOf?.(text) ?? [text])]) {
        const rules = index.get(word);
        if (!rules || tried.includes(rules)) continue;
        tried.push(rules);
        for (const rule of rules) if (rule.pattern?.matches(text, need, this.#directories)) found.add(rule);
      }
    }
    if (found.size === 0) return [];
    const all = [...found].sort((a, b) => (this.#order.get(a) ?? 0) - (this.#order.get(b) ?? 0));
    if (!need.place) return all;
    const isExcepted = (rule: Rule, at: number) =>
      !/^\w+\([/~]|\/\*\*\)$/.test(rule.text) &&
      all.slice(at).some((each) => each.isException && each.layer === rule.layer);
    return all.filter((rule, at) => !rule.isException && !isExcepted(rule, at));
  }
}

/** Whether the name in a rule, which may be a pattern or an MCP server, covers a tool. */
export function names(name: string, tool: string, pieces: readonly string[] = name.split('*')): boolean {
  const isServer = name.startsWith('mcp__') && !name.includes('__', 5);
  return matchesPieces(pieces, tool) || (isServer && tool.startsWith(`${name}__`));
}
