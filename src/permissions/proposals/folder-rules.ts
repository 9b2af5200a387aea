import { LRUCache } from 'lru-cache';
import { wordsOf } from '../../shell/words-of.ts';
import { matchesPieces } from '../rules/wildcard.ts';
import { below, isKnown, type Place } from '../tools/place.ts';
import type { Need } from '../tools/tool.ts';
import { PLAIN_RULE, type PossibleRule, type Withheld } from './possible-rule.ts';
import { DIRECTORY } from './settings-of.ts';

/** The usual names of secrets. A rule for a folder comes with an ask rule for each. */
export const SECRET_NAMES = ['.env*', '*.pem', '*.key', 'id_rsa*', '*credentials.json', 'secrets*'];
const SECRET_PIECES = SECRET_NAMES.map((name) => name.split('*'));

const DEEPEST = 4;
const GUARDED_FOLDER = /^(?:\..*|secrets?|credentials?|keys|certs|private|(?:git-?)?hooks|node_modules|bin)$/i;
const OF_THE_HOME = wordsOf('library appdata documents desktop downloads onedrive dropbox');
const OF_THE_SYSTEM = wordsOf('etc proc sys dev run boot root home users private volumes mnt media windows');
const WRITABLE = /^(?:tmp|srv|data|work|workspaces?|app|code|src|projects?)$/;

export const hasSecretName = (path: string): boolean =>
  path
    .toLowerCase()
    .split('/')
    .some((name) => SECRET_PIECES.some((pieces) => matchesPieces(pieces, name)));

/** A rule for each folder above a file, up to a few deep, and the same as additional directories where those would do. */
export function folderRules({ tool, text, place }: Need & { place: Place }, mode: string | null): PossibleRule[] {
  const [anchor, rest] = anchored(text, place);
  const folders = rest.split('/').slice(0, -1).slice(0, DEEPEST);
  const plain = folders.findIndex((name) => !/^[\p{L}\p{N}_.@+-]{1,80}$/u.test(name));
  const usable = folders.slice(0, plain < 0 ? undefined : plain).join('/');
  return usable ? known.memo(JSON.stringify([tool, anchor, usable, mode === 'acceptEdits'])) : [];
}

const known = new LRUCache<string, PossibleRule[]>({ max: 2000, memoMethod: rulesAlong });

function rulesAlong(key: string): PossibleRule[] {
  const [tool, anchor, path, acceptsEdits] = JSON.parse(key) as [string, string, string, boolean];
  const folders = path.split('/');
  return folders.flatMap((_, at) => {
    const names = folders.slice(0, at + 1);
    const start = `${anchor}${names.join('/')}/`;
    const fencesFor = (...tools: string[]) =>
      tools.flatMap((each) => SECRET_NAMES.map((name) => `${each}(${anchor ? `${start}**/` : ''}${name})`));
    const folder = { ...PLAIN_RULE, start, isExact: false, isFamily: at === 0 };
    const rule = {
      ...folder,
      rule: `${tool}(${start}**)`,
      tool,
      danger: dangerOf(anchor, names, tool),
      fences: tool === 'Edit' && anchor ? fencesFor('Read', 'Edit') : fencesFor(tool),
      exposes:
        tool === 'Edit'
          ? 'It changes any file there but the usual secrets. Beside a rule that runs repository code, Claude can run what it wrote.'
          : 'It reads any file there but the usual secrets.',
    };
    if (!anchor || (tool === 'Edit' && !acceptsEdits)) return rule;
    const directory = {
      ...folder,
      rule: `${DIRECTORY}${start.replace(/^\/|\/$/g, '')}`,
      tool: 'Read',
      isFamily: false,
      danger: dangerOf(anchor, names, 'Edit'),
      fences: fencesFor('Read', 'Edit'),
      exposes: 'It counts as the working directory: its files are read unasked, and edited unasked in acceptEdits.',
    };
    return [rule, directory];
  });
}

/** How a rule would start, and the path from there. A home or the root is no project. */
function anchored(path: string, { cwd, home }: Place): [anchor: string, rest: string] {
  const inProject = below(cwd, home) === undefined ? below(cwd, path) : undefined;
  if (inProject !== undefined) return ['', inProject];
  const inHome = below(home, path);
  return inHome !== undefined ? ['~/', inHome] : ['//', isKnown(path) ? path.slice(1) : ''];
}

function dangerOf(anchor: string, names: readonly string[], tool: string): Withheld | undefined {
  if (names.some((name) => GUARDED_FOLDER.test(name))) return 'secrets';
  const [first = '', ...more] = names.map((name) => name.toLowerCase());
  if (anchor === '~/') {
    const isPersonal = OF_THE_HOME.has(first) && (more.length === 0 || first === 'library' || first === 'appdata');
    return isPersonal || (tool === 'Edit' && more.length === 0) ? 'breadth' : undefined;
  }
  if (anchor === '') return undefined;
  const isSystem = [first, more[0] ?? ''].some((name) => OF_THE_SYSTEM.has(name));
  const isShallow = names.length < (first === 'var' || first.length === 1 ? 3 : 2);
  return isSystem || isShallow || (tool === 'Edit' && !WRITABLE.test(first)) ? 'breadth' : undefined;
}
