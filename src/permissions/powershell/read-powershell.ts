import { cmdletOf, splitPowerShell } from '../../shell/powershell.ts';
import { POWERSHELL } from '../../shell/shell-tools.ts';
import { climbs, isGuarded, pathsOf } from '../bash/paths.ts';
import { hasReadOnlyForms, isReadOnly } from '../bash/read-only.ts';
import type { Reason } from '../reasons.ts';
import { commandPattern, wordsInCommand } from '../tools/command-pattern.ts';
import { guessed, isTooDeep, pathNeed } from '../tools/files.ts';
import { type Place, placeOf } from '../tools/place.ts';
import { isIncomplete, type Need, needOf, type Reading, type Tool, type ToolCall } from '../tools/tool.ts';
import { CMDLETS, takesWildcard } from './cmdlets.ts';

const QUOTED = String.raw`'(?:[^']|'')*'|"(?:[^"\x60$]|\x60.|"")*"`;
const TOKEN = new RegExp(
  String.raw`[ \t\r]+|#.*|(?<end>[;\n]|\|(?!\|))|(?<muted>[\d*]?> ?\$null\b|[2*]>&1)|(?<word>(?!@|--%)(?:${QUOTED}|[\w./\\:*?~=,+%^!@#[\]-])+)`,
  'iy',
);
const KEYWORD =
  /^(?:if|foreach|for|while|do|switch|try|function|filter|class|using|param|return|exit|throw|trap|break|continue)$/;

/** Rules and commands are compared in lower case, with single spaces and with an alias as its cmdlet. */
const canonical = (text: string) =>
  text
    .toLowerCase()
    .replace(/[ \t]+/g, ' ')
    .replace(/^[^\s\\:]+(?=$| |:\*$)/, (name) => (name !== 'sort' && cmdletOf(name)?.toLowerCase()) || name);

interface Command {
  text: string;
  readonly words: string[];
  readonly isPiped: boolean;
}

/** The commands of a line that has only literal words, pipes and semicolons. The client prompts for any other. */
function plainCommands(line: string): Command[] | undefined {
  const commands: Command[] = [{ text: '', words: [], isPiped: false }];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < line.length; ) {
    const token = TOKEN.exec(line);
    const last = commands.at(-1) as Command;
    if (!token) return undefined;
    const { end, word } = token.groups ?? {};
    if (end === '|' && last.words.length === 0) return undefined;
    if (end && last.words.length > 0) commands.push({ text: '', words: [], isPiped: end === '|' });
    else if (!end && !token[0].startsWith('#')) last.text += token[0];
    if (
      word &&
      last.words.length === 0 &&
      (!/^(?:[a-z_]|\.+[\\/])[^'"]*$/i.test(word) || KEYWORD.test(word.toLowerCase()))
    )
      return undefined;
    if (word) last.words.push(word.replace(new RegExp(QUOTED, 'g'), (quoted) => quoted.slice(1, -1)));
  }
  const isOpen = commands.at(-1)?.isPiped && commands.at(-1)?.words.length === 0;
  return isOpen ? undefined : commands.filter(({ words }) => words.length > 0);
}

/** The files that a cmdlet names, and whether all of its parameters are known. */
function argumentsOf(name: string, args: readonly string[]) {
  const { parameters, access } = CMDLETS.get(name) ?? {};
  const paths: string[] = [];
  let isFamiliar = true;
  let lacksPattern = name === 'select-string' && !args.some((arg) => /^-pattern$/i.test(arg));
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    const parameter = /^-(\D.*)/s.exec(word)?.[1]?.toLowerCase();
    if (parameter === undefined && !lacksPattern) paths.push(word);
    else if (parameter === undefined) lacksPattern = false;
    else if (parameters?.has(`${parameter}/`)) paths.push(args[++at] ?? '');
    else if (parameters?.has(`${parameter}=`)) at++;
    else isFamiliar &&= parameters?.has(parameter) ?? false;
  }
  return { paths: access ? paths.map((path) => path.replaceAll('\\', '/')) : [], isFamiliar };
}

function stepOf({ text, words: [typed = '', ...args], isPiped }: Command, before: Command | undefined, place: Place) {
  const name = canonical(typed);
  const cmdlet = CMDLETS.get(name);
  const words = [name, ...args];
  const isTool = /^(?:git|docker|whoami|hostname|tree)$/.test(name);
  const { paths, isFamiliar } = cmdlet
    ? argumentsOf(name, args)
    : { paths: isTool ? pathsOf(words).reads : [], isFamiliar: true };
  const isFree = isTool && isReadOnly(words, false);
  const need: Need = {
    ...needOf(POWERSHELL, text.trim(), isTool && hasReadOnlyForms(words) ? 'unfamiliar_option' : 'no_rule'),
    isFreeIn: isFree ? 'default' : cmdlet?.isFreeIn,
  };
  const isEdit = cmdlet?.access === 'Edit';
  const takesPipedPaths =
    isPiped && cmdlet?.access && !(name === 'select-string' && canonical(before?.words[0] ?? '') === 'get-childitem');
  let obstacle: Reason | undefined;
  if (takesPipedPaths || (!cmdlet && !takesWildcard(name))) obstacle = 'uncheckable';
  else if (
    paths.some(
      (path) =>
        /[*?[,`]|^~|^\w{2,}:|^\/\//.test(path) || isTooDeep(path) || climbs(path.replace(/^(?:\.\.?(?:\/|$))*/, '')),
    )
  )
    obstacle = 'uncheckable';
  else if (isEdit && isGuarded(name === 'remove-item' ? 'rm' : name, paths, place)) obstacle = 'protected_path';
  else if (!isFamiliar || (isEdit && paths.length === 0)) obstacle = 'unfamiliar_option';
  const files = paths.map((path) =>
    isEdit ? pathNeed('Edit', path, place, 'acceptEdits', 'writes_file') : pathNeed('Read', path, place),
  );
  return { name, need, files, obstacle };
}

function readPowerShell(call: ToolCall): Reading {
  const line = call.text?.trim() ?? '';
  const place = placeOf(call);
  const { parsed, programs } = splitPowerShell(line);
  const commands = parsed ? plainCommands(line) : undefined;
  const steps = (commands ?? []).map((command, at) => stepOf(command, commands?.[at - 1], place));

  let obstacle = steps.find((step) => step.obstacle)?.obstacle;
  if (typeof call.text !== 'string' || isIncomplete(line)) obstacle = 'incomplete';
  else if (!parsed || commands?.length === 0) obstacle = 'unparsed';
  else if (!commands) obstacle = 'uncheckable';
  else if (steps.length > 1 && steps.some(({ name }) => name === 'set-location')) obstacle = 'changes_directory';

  const refusable = () => {
    const spellings = programs.flatMap(({ words: [name, ...args] }) =>
      (['text', 'value'] as const).map((form) =>
        [name?.value.replace(/\.exe$/, ''), ...args.map((arg) => arg[form])].join(' '),
      ),
    );
    const parts = parsed ? steps.map(({ need }) => need.text) : line.split(/[;|\n]/).map((part) => part.trim());
    const files = programs.flatMap(({ words: [name, ...args], redirections }) => {
      const { access = 'Read' } = CMDLETS.get(name?.value ?? '') ?? {};
      const { paths } = argumentsOf(
        name?.value ?? '',
        args.map(({ value }) => value),
      );
      return [
        ...paths.map((path) => pathNeed(access, path, place)),
        ...redirections.map(({ target }) => pathNeed('Edit', target, place)),
      ];
    });
    const ask = [{ ...needOf(POWERSHELL, line), spellings: [...spellings, ...parts] }];
    return { ask, deny: [...ask, ...files.map(guessed)] };
  };
  const isFree = ({ isFreeIn }: Need) => isFreeIn === 'default';
  const needs = steps.map(({ need }) => need);
  return {
    call,
    needs: [...needs.filter((need) => !isFree(need)), ...steps.flatMap(({ files }) => files)],
    free: needs.filter(isFree),
    obstacle,
    refusable,
  };
}

export const powerShell: Tool = {
  input: 'command',
  read: readPowerShell,
  wordsOf: (text) => wordsInCommand(`${text.toLowerCase()} ${canonical(text)}`),
  pattern(content, list) {
    const pattern = commandPattern(POWERSHELL, canonical(content), list);
    if (!('matches' in pattern)) return pattern;
    return {
      ...pattern,
      matches: (text, need) => [canonical(text), text.toLowerCase()].some((each) => pattern.matches(each, need)),
    };
  },
};
