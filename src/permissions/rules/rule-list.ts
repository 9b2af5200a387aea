import { type Rule, singleSpaced } from './rule.ts';
import { matchesPieces } from './wildcard.ts';

/** One of allow, ask and deny. Exact and prefix rules are looked up, so thousands of them cost no more than one. */
export class RuleList {
  /** The rule that covers Bash as a whole, if there is one. */
  readonly wholeTool: string | undefined;
  readonly paths: Extract<Rule, { kind: 'path' }>[] = [];
  readonly isEmpty: boolean;
  readonly #exact = new Map<string, string>();
  readonly #prefixes = new Map<string, string>();
  readonly #wildcards: Extract<Rule, { kind: 'wildcard' }>[] = [];
  #longestPrefix = 0;

  constructor(rules: readonly Rule[]) {
    this.wholeTool = rules.find((rule) => rule.kind === 'tool')?.text;
    this.isEmpty = rules.every((rule) => rule.kind === 'unrelated' || rule.kind === 'malformed');
    for (const rule of rules) {
      if (rule.kind === 'exact') this.#exact.set(rule.command, rule.text);
      if (rule.kind === 'wildcard') this.#wildcards.push(rule);
      if (rule.kind === 'path') this.paths.push(rule);
      if (rule.kind !== 'prefix') continue;
      this.#prefixes.set(rule.command, rule.text);
      this.#longestPrefix = Math.max(this.#longestPrefix, rule.command.length);
    }
  }

  exactly(command: string): string | undefined {
    return this.#exact.get(command);
  }

  /** The Bash(…) rules that match any of the spellings of one command, each once. */
  matching(spellings: readonly string[]): string[] {
    const found = new Set<string | undefined>();
    for (const spelling of spellings) {
      const text = singleSpaced(spelling);
      const behindXargs = text.startsWith('xargs ') ? text.slice('xargs '.length) : undefined;
      found.add(this.#exact.get(spelling));
      this.#addPrefixesOf(text, found);
      if (behindXargs) this.#addPrefixesOf(behindXargs, found);
      for (const { pieces, text: rule } of this.#wildcards) {
        const isOpen = behindXargs !== undefined && pieces.at(-1) === '';
        if (matchesPieces(pieces, text) || (isOpen && matchesPieces(pieces, behindXargs))) found.add(rule);
      }
    }
    return [...found].filter((rule) => rule !== undefined);
  }

  #addPrefixesOf(text: string, found: Set<string | undefined>): void {
    found.add(this.#prefixes.get(text));
    for (let end = text.indexOf(' '); end > 0 && end <= this.#longestPrefix; end = text.indexOf(' ', end + 1)) {
      found.add(this.#prefixes.get(text.slice(0, end)));
    }
  }
}
