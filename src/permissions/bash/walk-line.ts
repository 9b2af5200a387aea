import * as bash from 'unbash';
import { isTooLong, nestsTooDeeply } from '../../shell/split-command.ts';

export interface Walk {
  /** With those inside quoted substitutions. */
  readonly commands: readonly bash.Command[];
  /** Lists and pipes of literal words, on one line. Only there does the read-only set apply. */
  readonly isPlain: boolean;
  /** `word` is a value that is unknown until it runs; `structure` a subshell, a group, a function or `&`. */
  readonly opaque: 'word' | 'structure' | 'syntax' | undefined;
}

export const QUOTED = /\\[^\n]|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const NOT_PLAIN = /[^\w \t.,:/@%+=^*?~#&|;<>-]|(?:^|[\s;&|<>=])[~#=]|;\s*$|<<|&>|>\||\|&|>&(?![12])|\b[3-9][<>]/;
const KNOWN_VARIABLES = /^\$(?:HOME|PWD|USER|PATH|SHELL|TMPDIR|\?)$/;
/** The usual way to pass a commit message. The client reads it as the text that it is. */
const QUOTED_DOCUMENT = /^\$\(cat <<'(\w+)'\n[^\n]*\n(?:.*\n)?\1\n\s*\)$/s;
const ONE_LINE_MESSAGE = /^\$\(cat <<'(\w+)'\n[^\n-][^\n]*\n\1\n\s*\)$/;
const SPECIAL_NAMES = /^(?:[A-Z_\d]{2,}|_|(?:cd|f|man|module_)?path|status|argv|prompt|.*_proxy|npm_config.*)$/;

/** Finds the commands of a line, and whatever keeps Claude Code from knowing that they are all that it runs. */
export function walkLine(line: string): Walk {
  const commands: bash.Command[] = [];
  let isPlain = !NOT_PLAIN.test(line.replace(QUOTED, (quoted) => (quoted.includes('\\\n') ? '\n' : 'q')));
  let opaque: Walk['opaque'];
  if (isTooLong(line) || nestsTooDeeply(line)) return { commands, isPlain: false, opaque: 'syntax' };

  const visitWord = (word: bash.Word, role: 'argument' | 'message' | 'value'): void => {
    if (mayExpandBraces(word.text) || (word.text === '=' && role === 'argument')) opaque ??= 'word';
    if (!word.parts && /(?<!\\)\$/.test(word.text)) opaque ??= 'word';
    for (const part of word.parts ?? []) {
      if (part.type === 'DoubleQuoted') visitQuoted(part, role);
      else if (part.type === 'CommandExpansion' && role === 'value') visitExpansion(part);
      else if (part.type === 'SimpleExpansion' && part.text === '$HOME') isPlain = false;
      else if (part.type === 'ArithmeticExpansion' && /^\$\(\([\d+*/ -]+\)\)$/.test(part.text)) isPlain = false;
      else if (!['Literal', 'SingleQuoted', 'Glob'].includes(part.type)) opaque ??= 'word';
    }
  };

  const visitQuoted = ({ parts }: bash.DoubleQuotedPart, role: string): void => {
    const [first] = parts;
    const hasText = parts.some((part) => part.type === 'Literal') && !first?.text.startsWith('-');
    for (const part of parts) {
      if (part.type === 'Literal') continue;
      isPlain = false;
      if (part.type === 'SimpleExpansion' && (part.text === '$HOME' || (hasText && KNOWN_VARIABLES.test(part.text))))
        continue;
      if (part.type !== 'CommandExpansion') opaque ??= 'word';
      else if (QUOTED_DOCUMENT.test(part.text) && holdsOneCommand(part)) {
        const isOneLine = part.text.split('\n').length <= 4;
        if (isOneLine && !(role === 'message' && ONE_LINE_MESSAGE.test(part.text))) opaque ??= 'word';
      } else if (hasText || role === 'value') visitExpansion(part);
      else opaque ??= 'word';
    }
  };

  const visitExpansion = ({ script }: bash.CommandExpansionPart): void => {
    isPlain = false;
    if (script && script.source === undefined && !script.commands.some((each) => each.command.type !== 'Command'))
      visit(script);
    else opaque ??= 'word';
  };

  const visitCommand = (command: bash.Command): void => {
    commands.push(command);
    const { name, args, prefix, suffix, redirects } = command;
    for (const each of prefix) {
      isPlain = false;
      if (each.type !== 'Assignment' || each.index || each.value.type !== 'Word') opaque ??= 'word';
      else if (!name && SPECIAL_NAMES.test(each.name)) opaque ??= 'word';
      else visitWord(each.value, name ? 'argument' : 'value');
    }
    if (name?.text === 'export') isPlain = false;
    if (name && /[$`*?]|\[./.test(name.text)) opaque ??= 'word';
    args.forEach((arg, at) => {
      const word = arg.type === 'Word' ? arg : arg.value;
      if (word.type !== 'Word') opaque ??= 'word';
      else visitWord(word, /^--?[a-z][\w-]*$/.test(args[at - 1]?.text ?? '') ? 'message' : 'argument');
    });
    if (redirects.length && suffix.slice(0, args.length).some((each) => !args.includes(each as bash.Word)))
      opaque ??= 'word';
    for (const redirect of redirects) {
      if (redirect.type !== 'HereDoc') {
        if (redirect.target) visitWord(redirect.target, 'argument');
        continue;
      }
      const isAlone = redirects.length === 1 && line[redirect.delimiter?.end ?? 0] === '\n';
      if (
        !redirect.delimiter?.quoted ||
        !isAlone ||
        /^\w+ *<<-? *['"]/m.test(redirect.body.text) ||
        /\{[^}]*['"]/.test(redirect.body.text)
      )
        opaque ??= 'word';
    }
  };

  const visit = (node: bash.SyntaxNode): void => {
    if (node.type === 'Script' && node.errors?.length) opaque = 'syntax';
    if (node.type === 'Statement' && node.background) opaque = 'structure';
    if (node.type === 'For' && SPECIAL_NAMES.test(node.name.text)) opaque ??= 'word';
    if (['For', 'If', 'While', 'Time', 'Negation'].includes(node.type)) isPlain = false;
    if (node.type === 'Command') visitCommand(node);
    else if (node.type === 'Word') visitWord(node, 'value');
    else if (node.type === 'Time') opaque ??= /^time[ \t]+(?!-|\w+=)/.test(line.slice(node.pos)) ? undefined : 'word';
    else if (TRANSPARENT.has(node.type)) bash.forEachChild(node, visit);
    else opaque = 'structure';
  };

  try {
    visit(bash.parse(line));
  } catch {
    opaque = 'syntax'; // nested more deeply than the stack allows
  }
  return { commands, isPlain, opaque };
}

const TRANSPARENT = new Set('Script Statement CompoundList AndOr Pipeline Negation For If Elif While'.split(' '));

/** The client takes any unquoted `{` for an expansion if the word also has `,` or `..`, as `@{u}..HEAD` does. */
function mayExpandBraces(word: string): boolean {
  const bare = word.replace(QUOTED, (quoted) => (quoted.startsWith('\\') ? quoted : '""'));
  return bare.includes('{') && /\{[^}]*['"]|,|\.\.|\\[{}]/.test(bare);
}

function holdsOneCommand({ script }: bash.CommandExpansionPart): boolean {
  return script?.commands.length === 1 && !script.errors?.length;
}
