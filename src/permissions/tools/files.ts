import ignore from 'ignore';
import { invalid } from '../../runtime/problem.ts';
import { wordsOf } from '../../shell/words-of.ts';
import type { Reason } from '../reasons.ts';
import { below, homeOf, isKnown, NOWHERE, type Place, placeOf, resolvePath } from './place.ts';
import {
  ANYTHING,
  isIncomplete,
  meant,
  type Need,
  type Pattern,
  type Reading,
  type Tool,
  type ToolCall,
} from './tool.ts';

/** The time that a pattern takes is the path's depth to the power of its `**`. */
const MOST_DOUBLE_STARS = 4;
const DEEPEST = 64;

const PROTECTED_NAMES =
  wordsOf(`.git .claude .vscode .idea .husky .cargo .devcontainer .yarn .mvn .gitconfig .gitmodules
  .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zprofile .zshenv .zlogin .zlogout .profile .envrc
  .ripgreprc .mcp.json .claude.json .npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml
  .bunfig.toml .bazelrc .bazelversion .bazeliskrc .pre-commit-config.yaml .devcontainer.json pyrightconfig.json
  gradle-wrapper.properties maven-wrapper.properties`);

/** Changing such a file can make code run later, so it prompts under any rule. So does a name that Windows reads oddly. */
export function isProtected(path: string): boolean {
  const names = path.toLowerCase().replace('.claude/worktrees/', '').split(/[\\/]/);
  return (
    path.includes('.config/git') ||
    names.some((name) => PROTECTED_NAMES.has(name) || /^\.?lefthook|~\d|[^.][. ]$|^\.{3}|\s\$/.test(name))
  );
}

export const isTooDeep = (path: string) => path.length >= DEEPEST && path.split('/').length > DEEPEST;

export function pathNeed(
  tool: 'Read' | 'Edit',
  path: string,
  place: Place,
  isFreeIn: Need['isFreeIn'] = 'default',
  reason: Reason = 'other_directory',
): Need {
  const text = resolvePath(path, place);
  return { tool, text, spellings: isTooDeep(text) ? [] : [text], reason, place, isFreeIn };
}

/** What a deny or ask rule is tried on. */
export const guessed = (need: Need): Need => ({ ...need, isGuess: true });

/** A gitignore pattern, from the root (`//`), the home (`~/`), its settings' folder (`/`) or the working directory. */
const pathPattern =
  (tool: 'Read' | 'Edit'): NonNullable<Tool['pattern']> =>
  (content, list, layer) => {
    if (/^\/(?:home|Users|tmp|etc|opt|var|usr|mnt|root|private)\//.test(content) && layer === 'user') {
      return meant(`In user settings one leading slash starts in ~/.claude.`, `${tool}(/${content})`);
    }
    if (/^[A-Za-z]:\\/.test(content)) {
      return meant('A Windows path is written with slashes.', `${tool}(/${resolvePath(content, NOWHERE)})`);
    }
    if (/(?:^|\/)\.\.(?:\/|$)/.test(content)) {
      return { problem: 'A pattern cannot climb with "..".', fix: 'Start it with ~/ or //.' };
    }
    if (content.split('**').length > MOST_DOUBLE_STARS + 1 || content.length > 4096) {
      throw invalid(`A rule's path has at most 4096 characters, and ${MOST_DOUBLE_STARS} times **.`);
    }
    const [, anchor = '', rest = ''] = /^(\/\/|~\/|\/|\.\/|)(.*)$/s.exec(content) ?? [];
    const isRelative = anchor === '' || anchor === './';
    const rootIn = ({ cwd, home }: Place) =>
      ({ '//': '/', '~/': home, '/': layer === 'user' ? `${home}/.claude` : cwd })[anchor] ?? cwd;
    // `a/**` covers `a` too. Denied or asked for, it then matches at any depth, as a name without a slash does.
    const body = rest.replace(/(?<=.)\/\*\*$/, '');
    const isRooted = !isRelative || (body !== rest && list === 'allow');
    return globPattern(tool, isRooted && body !== '**' ? `/${body}` : body, rootIn, isRelative);
  };

function globPattern(
  tool: 'Read' | 'Edit',
  glob: string,
  rootIn: (place: Place) => string,
  isRelative: boolean,
): Pattern {
  let compiled: ignore.Ignore | undefined;
  const covers = (root: string, path: string) => {
    const rest = below(root, path);
    // Its cache of answers has no bound, so each matcher is new and only the compiled pattern is kept.
    compiled ??= ignore().add(glob);
    return rest ? ignore({ allowRelativePaths: true }).add(compiled).ignores(rest) : rest === '' && glob === '**';
  };
  const names = glob.toLowerCase().split('/');
  /** Looking for these first is far quicker than the pattern. */
  const literals = /[[\\]/.test(glob) ? [] : (glob.toLowerCase().match(/[\w.-]+/g) ?? []);
  const isAnywhere = !/\/./.test(glob);
  return {
    words: names.flatMap((name) => (/^[^*?[\\\s]+$/.test(name) ? name : (/\.\w+$/.exec(name)?.[0] ?? []))),
    matches(path, { place = NOWHERE, isGuess }, directories = []) {
      const lower = path.toLowerCase();
      if (!literals.every((literal) => lower.includes(literal))) return false;
      if (isRelative && directories.some((folder) => covers(resolvePath(folder, place), path))) return true;
      const root = rootIn(place);
      if (!isGuess || isKnown(root) || !isKnown(path)) return covers(root, path);
      const home = homeOf(path);
      if (home && root !== place.cwd) return covers(rootIn({ ...place, home }), path);
      return (
        root === place.cwd && [...path.matchAll(/\//g)].some(({ index }) => covers(path.slice(0, index) || '/', path))
      );
    },
    examples() {
      if (glob.includes('[')) return [];
      const deep = `${ANYTHING}/`.repeat(5);
      const filled = (folders: string, text: string, one: string) =>
        (isAnywhere ? folders : '') +
        glob
          .replace(/^\/|\/$/g, '')
          .replace(/\\(.)|\*\*\/|\*+|\?/g, (all, escaped) => escaped ?? { '**/': folders, '?': one }[all] ?? text)
          .replace(/(?<=^|\/)(?=\/|$)/g, one) +
        (glob.endsWith('/') ? `/${one}` : '');
      const one = ANYTHING.charAt(0);
      const paths = [
        filled('', '', one),
        filled(deep, ANYTHING, one),
        filled('', ANYTHING, one),
        filled(deep, '', one),
      ];
      // The root of all paths is also above the home and the working directory, whose stand-ins are under it.
      return paths.map((path) => pathNeed(tool, `${rootIn(NOWHERE)}/${path}`, NOWHERE));
    },
  };
}

function readFile(call: ToolCall, isEdit: boolean): Reading {
  const isSearch = call.tool === 'Grep' || call.tool === 'Glob';
  const globbed = call.tool === 'Glob' && /^\/[^*?[{]*/.exec(String(call.input?.pattern))?.[0];
  const path = globbed || (call.text ?? (isSearch && call.input ? '.' : undefined));
  if (!path) return { call, needs: [], obstacle: 'incomplete', refusable: () => ({ deny: [], ask: [] }) };
  const place = placeOf(call);
  const read = pathNeed('Read', path, place);
  const need = isEdit
    ? pathNeed('Edit', path, place, 'acceptEdits', 'no_rule')
    : { ...read, asEdit: () => readFile({ ...call, tool: 'Edit', text: path }, true) };
  const isGuarded = isEdit && isProtected(need.text);
  return {
    call,
    needs: [need],
    obstacle: isGuarded
      ? 'protected_path'
      : isIncomplete(path)
        ? 'incomplete'
        : isTooDeep(need.text)
          ? 'unparsed'
          : undefined,
    refusable: () => ({ deny: (isEdit ? [need, read] : [read]).map(guessed), ask: [guessed(need)], isGuarded }),
  };
}

const namesIn = (path: string) => {
  const names = path.toLowerCase().split('/');
  return names.concat(path.toLowerCase().match(/\.\w+(?=\/|$)/g) ?? []);
};

const fileTool = (input: string, covering: 'Read' | 'Edit', name: string): Tool => ({
  input,
  read: (call) => readFile(call, covering === 'Edit'),
  wordsOf: namesIn,
  pattern:
    name === covering
      ? pathPattern(covering)
      : (content) => meant(`Only ${covering} rules are consulted for a path.`, `${covering}(${content})`),
});

export const FILE_TOOLS: Readonly<Record<string, Tool>> = {
  Read: fileTool('file_path', 'Read', 'Read'),
  Grep: fileTool('path', 'Read', 'Grep'),
  Glob: fileTool('path', 'Read', 'Glob'),
  Edit: fileTool('file_path', 'Edit', 'Edit'),
  Write: fileTool('file_path', 'Edit', 'Write'),
  MultiEdit: fileTool('file_path', 'Edit', 'MultiEdit'),
  NotebookEdit: fileTool('notebook_path', 'Edit', 'NotebookEdit'),
};
