import type * as bash from 'unbash';

export const HIDERS = ['pipe', 'fallback', 'later_command', 'background', 'condition'] as const;
/** What stands between a program and the exit status of its line. `fallback` is `|| true` and its like. */
export type HiddenBy = (typeof HIDERS)[number];

/** What hides the status of a node. `exit` and `set -e` get past `later`, but not past `by`. */
export interface Hiding {
  readonly by: HiddenBy | null;
  readonly later: boolean;
  /** `set -e` does not apply here. */
  readonly isTested: boolean;
}

export const NOT_HIDDEN: Hiding = { by: null, later: false, isTested: false };

/** Follows the status of each program of one line to the line's own. */
export class ExitStatus {
  readonly #line: string;
  /** The line exits with the status of a program in a pipe. */
  readonly #readsPipeStatus: boolean;
  #stopsAtError = false;
  #hasPipefail = false;

  constructor(line: string) {
    this.#line = line;
    this.#readsPipeStatus = line.includes('PIPESTATUS') && FAILS.test(line);
  }

  /** Call this for each program, in order. */
  hiderOf({ by, later, isTested }: Hiding, words: readonly { readonly value: string }[]): HiddenBy | null {
    if (words[0]?.value === 'set') {
      const options = words.map(({ value }) => value).join(' ');
      if (/ [-+][a-z]*e| errexit/.test(options)) this.#stopsAtError = !/ \+[a-z]*e| \+o errexit/.test(options);
      if (options.includes('pipefail')) this.#hasPipefail = !options.includes('+o pipefail');
    }
    return by ?? (later && (isTested || !this.#stopsAtError) ? 'later_command' : null);
  }

  /** What hides a child of `parent`, given what hides `parent`. */
  inside(parent: bash.SyntaxNode, child: bash.SyntaxNode, outer: Hiding): Hiding {
    const hiddenBy = (by: HiddenBy) => ({ ...outer, by: outer.by ?? by });
    switch (parent.type) {
      case 'Script':
      case 'CompoundList': {
        const next = parent.commands[parent.commands.indexOf(child as bash.Statement) + 1];
        // As in `make; exit $?`, and `make; status=$?; cleanup; exit $status`.
        const isPassedOn = this.#says(next, TAKES_STATUS) && this.#says(parent.commands.at(-1), /^exit +"?\$/);
        return !next || isPassedOn ? outer : { ...outer, later: true };
      }
      case 'Statement':
        return parent.background ? hiddenBy('background') : outer;
      case 'Pipeline':
        if (parent.prefixes.some(({ type }) => type === 'Negation')) return hiddenBy('condition');
        return child === parent.commands.at(-1) || this.#hasPipefail || this.#readsPipeStatus
          ? outer
          : hiddenBy('pipe');
      case 'AndOr': {
        const at = parent.commands.indexOf(child as bash.PipelineNode);
        if (at === parent.operators.length) return outer;
        if (!parent.operators.includes('||', at)) return { ...outer, isTested: true };
        const fallback = parent.commands[parent.operators.lastIndexOf('||') + 1];
        if (this.#says(fallback, FAILS)) return { ...outer, later: false };
        return this.#says(fallback, /^false$/) ? outer : hiddenBy('fallback');
      }
      case 'If':
      case 'Elif':
      case 'While':
        if (child !== parent.clause) return parent.type === 'While' ? { ...outer, later: true } : outer;
        return this.#says(parent, FAILS) ? { ...outer, later: false } : hiddenBy('condition');
      case 'For':
      case 'ArithmeticFor':
        return { ...outer, later: true };
      default:
        return outer;
    }
  }

  #says(node: { readonly pos: number; readonly end: number } | undefined, pattern: RegExp): boolean {
    return node !== undefined && pattern.test(this.#line.slice(node.pos, node.end));
  }
}

/** `exit` as a command, and not as a word in `echo "exit $?"`. */
const FAILS = /^exit$|(?:^|[;&|{(\n]|\b(?:then|else|do) )[ \t]*exit +(?:[1-9]|"?\$)/;
const TAKES_STATUS = /^(?:exit +|\w+=)"?\$\{?(?:\?|PIPESTATUS)/;
