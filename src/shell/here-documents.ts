import * as bash from 'unbash';
import { droppedMark, nestsTooDeeply, WAS_DROPPED } from './split-command.ts';
import { baseName, unwrap } from './unwrap.ts';
import { SHELLS, wordsOf } from './words-of.ts';
import { MAY_WRITE_TEXT, PASSERS, printedBy, type Stretch, writesFile } from './written-text.ts';

interface Body extends Stretch {
  /** The substitutions in it, which the shell runs. */
  readonly kept?: string;
}

const LONGEST_PARSED = 1_000_000;
const MOST_DOCUMENTS = 1000;
const MOST_SHELLS_DEEP = 4;
/** They hand a command line, or their input, to a shell elsewhere. */
const CARRIERS = wordsOf('ssh docker podman kubectl oc lxc vagrant wsl su chroot eval');
const OPENING = /(?<!<)<<-?[ \t]*['"\\]*([A-Za-z_]\w{0,40})(?!\w)[^\n]{0,1000}\n/;
const HERE_STRING = /(@(['"])[ \t]*\r?\n)([\s\S]*?)(\r?\n\2@|$)/g;

/**
 * A command with a mark, followed by `suffix`, in place of the body of each here-document that no shell runs, and of the
 * text that it prints to a file. It is idempotent, and keeps everything that the shell runs.
 */
export function dropHereDocuments(command: string, suffix = ''): string {
  let result = '';
  let copied = 0;
  for (const { start, end, kept = '', isBare } of bodiesIn(command, 0).sort((a, b) => a.start - b.start)) {
    const body = command.slice(start, end).replace(/\n$/, '');
    if (start < copied || body === '' || isMark(isBare ? body.replace(/^'/, '') : body)) continue;
    const mark = droppedMark(body.length) + kept + suffix;
    result += command.slice(copied, start) + (isBare ? `'${mark}'` : mark);
    copied = start + body.length;
  }
  return result + command.slice(copied);
}

/** The same for PowerShell's here-strings. */
export function dropHereStrings(command: string): string {
  return command.replace(HERE_STRING, (whole, opening, _, body, closing) =>
    isMark(body) ? whole : opening + droppedMark(body.length) + closing,
  );
}

const isMark = (text: string) => text.search(WAS_DROPPED) === 0;

export const mayHoldFile = (script: string): boolean =>
  (script.includes('<<') && script.includes('\n')) || MAY_WRITE_TEXT.test(script);

function bodiesIn(script: string, depth: number): Body[] {
  if (!mayHoldFile(script)) return [];
  const bodies: Body[] = [];
  let isFound = false;
  let isParsed = script.length <= LONGEST_PARSED && depth <= MOST_SHELLS_DEEP && !nestsTooDeeply(script);
  isParsed &&= script.split('<<', MOST_DOCUMENTS + 2).length <= MOST_DOCUMENTS + 1;
  /** `run` are the substitutions that this shell makes before it hands the text on. */
  const addInner = (text: string, offset: number, run: readonly bash.WordPart[] = []) => {
    for (const body of bodiesIn(text, depth + 1)) {
      const [start, end] = [body.start + offset, body.end + offset];
      const within = run.filter((part) => part.pos >= start && part.end <= end);
      bodies.push({ start, end, kept: (body.kept ?? '') + within.map(substitutionIn).join('') });
    }
  };
  /** Looks into a word's quotes. Its substitutions stand there as variables, and are this shell's own to visit. */
  const addScript = (word: bash.Word) => {
    const run = (word.parts ?? [])
      .flatMap((part): readonly bash.WordPart[] => (part.type === 'DoubleQuoted' ? part.parts : [part]))
      .filter((part) => part.type === 'CommandExpansion');
    const characters = word.text.split('');
    for (const { pos, end } of run) characters.fill('_', pos - word.pos, end - word.pos)[pos - word.pos] = '$';
    const text = characters.join('');
    const from = text.search(/['"]/) + 1;
    if (from > 0) addInner(unquoted(text.slice(from, -1)), word.pos + from, run);
  };

  const visit = (node: bash.SyntaxNode, isRun: boolean, isWritten = false): void => {
    if (node.type === 'Script' && node.errors?.length) isParsed = false;
    // Its positions are those of another text.
    if (node.type === 'Script' && node.source !== undefined) return;
    if (node.type === 'HereDoc') {
      const { pos, end, parts, text } = node.body;
      isFound = true;
      if (isRun) addInner(text, pos);
      else bodies.push({ start: pos, end, kept: (parts ?? []).map(substitutionIn).join('') });
    } else if (node.type === 'Pipeline') {
      const last = node.commands.findLastIndex((each) => each.type === 'Command' && runsItsInput(wordsIn(each)));
      let isKept = isWritten;
      for (const [at, each] of [...node.commands.entries()].reverse()) {
        visit(each, isRun || at <= last, isKept);
        const words = each.type === 'Command' ? wordsIn(each) : [];
        isKept =
          each.type === 'Command' && PASSERS.has(words[0] ?? '') && (isKept || writesFile(each.redirects, words));
      }
    } else if (node.type === 'Redirected') {
      bash.forEachChild(node, (child) => visit(child, isRun, isWritten || writesFile(node.redirects)));
    } else if (node.type === 'Command') {
      const words = wordsIn(node);
      if (!isRun && (isWritten || writesFile(node.redirects, words))) bodies.push(...printedBy(node, words));
      const takesScript = SHELLS.has(words[0] ?? '') || CARRIERS.has(words[0] ?? '');
      const isInputRun = isRun || runsItsInput(words);
      bash.forEachChild(node, (child) => {
        if (child.type !== 'Word') visit(child, child.type !== 'Assignment' && isInputRun);
        else {
          if (takesScript || holdsDocument(child.text)) addScript(child);
          visit(child, takesScript && /^"?[$<]\(/.test(child.text));
        }
      });
    } else bash.forEachChild(node, (child) => visit(child, isRun, isWritten));
  };
  try {
    if (isParsed) visit(bash.parse(script), false);
  } catch {
    isParsed = false; // nested more deeply than the stack allows
  }

  // Where the parser is lost, all that follows an opening may be a body.
  const opening = !isParsed && !isFound && OPENING.exec(script);
  return opening ? [{ start: opening.index + opening[0].length, end: script.length, kept: '' }] : bodies;
}

/** Whether a word has a whole here-document in it, as the script has that some program runs elsewhere. */
function holdsDocument(text: string): boolean {
  const tag = OPENING.exec(text)?.[1];
  return tag !== undefined && text.includes(`\n${tag}`);
}

const substitutionIn = (part: bash.WordPart) => (part.type === 'CommandExpansion' ? ` ${part.text}` : '');

const wordsIn = ({ name, args }: bash.Command) =>
  unwrap([name, ...args].filter((each) => each?.type === 'Word')).map(({ value }, at) =>
    at === 0 ? baseName(value) : value,
  );

/** Whether a program, given by its words, reads commands from its input. */
export function runsItsInput([program = '', ...args]: readonly string[]): boolean {
  const operands = args.filter((arg) => !arg.startsWith('-') && arg !== 'pipefail');
  if (SHELLS.has(program)) return operands.length === 0 || args.includes('-s');
  if (!CARRIERS.has(program)) return false;
  const words = operands.flatMap((operand) => operand.split(' ')).filter((word) => !word.startsWith('-'));
  if (SHELLS.has(baseName(words.at(-1) ?? ''))) return true;
  const withoutValues = args.filter((arg, at) => !arg.startsWith('-') && !/^-[iplJoF]$/.test(args[at - 1] ?? ''));
  return (program === 'ssh' || program === 'su') && withoutValues.length <= 1;
}

/** What stood between a word's quotes, without the quotes that were escaped there, at the same positions. */
const unquoted = (text: string) => text.replace(/'"'"'|'\\''|\\"/g, (quote) => ' '.repeat(quote.length));
