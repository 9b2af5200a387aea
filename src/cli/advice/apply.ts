import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { dataFolder } from '../../config/store-address.ts';
import type { Advice } from '../../insights/advice/advice.ts';
import { counted } from '../../insights/rows/in-words.ts';
import { settingsOf } from '../../permissions/proposals/settings-of.ts';
import { isManaged } from '../../permissions/rules/rule-set.ts';
import { invalid } from '../../runtime/problem.ts';
import { readSettingsFile, type SettingsFile, settingsInForce } from '../settings-in-force.ts';
import { readSettings, replaceFile } from '../setup/settings-file.ts';
import { agrees, printable } from '../terminal.ts';
import type { ApplyFlags } from './apply-flags.ts';
import { LISTS, lacking, type Permissions, withAdded, without, withPermissions } from './edit-permissions.ts';

type Row = Advice['rows'][number];

/** What one `--apply` did to one file, kept so that undoing it leaves later edits alone. */
interface Edit {
  readonly file: string;
  readonly added: Permissions;
  readonly modeBefore: string | undefined;
  /** Of the text that was written. While the file is still that, `reverse` gives back the very text that it had. */
  readonly hash: string;
  /** Null if there was no file. */
  readonly reverse: { readonly start: number; readonly end: number; readonly text: string } | null;
}

export interface Adoption {
  readonly time: string;
  readonly edits: readonly Edit[];
}

const adoptionsFile = () => join(dataFolder(), 'adoptions.json');
const hashOf = (text: string) => createHash('sha256').update(text).digest('hex');

/** Oldest first. */
export const adoptions = (): Adoption[] =>
  existsSync(adoptionsFile()) ? JSON.parse(readFileSync(adoptionsFile(), 'utf8')) : [];

/** Shows the change, asks, and merges the chosen rules into the settings files that they belong in. */
export async function applyAdvice({ rows }: Pick<Advice, 'rows'>, { apply, into, yes }: ApplyFlags): Promise<void> {
  const files = settingsInForce();
  if (
    files.some(({ layer, settings, fault }) => isManaged(layer) && !fault && settings.allowManagedPermissionRulesOnly)
  ) {
    throw invalid('managed settings allow no rules but their own; give `--format settings` to whoever keeps them');
  }
  const byFile = new Map<string, Row[]>();
  for (const row of Array.isArray(apply) ? apply.map((choice) => chosen(rows, choice)) : rows) {
    const file = fileFor(row, files, into);
    if (file) byFile.set(file, [...(byFile.get(file) ?? []), row]);
    else {
      const where = row.repository_names.join(', ');
      console.log(printable(`Left out: ${row.rule} is from ${where}. Apply it there, or give --into.`));
    }
  }
  const changes = [...byFile].flatMap(([file, own]) => {
    const { text, permissions } = readForEditing(file);
    const added = lacking(permissions, settingsOf(own).permissions);
    if (Object.keys(added).length === 0) return [];
    const after = withPermissions(text, withAdded(permissions, added), file);
    const reverse = existsSync(file) ? reverseOf(text, after) : null;
    return {
      before: text,
      after,
      edit: { file, added, modeBefore: permissions.defaultMode, hash: hashOf(after), reverse },
    };
  });
  if (changes.length === 0) return console.log('There is no rule to add.');

  await confirm(
    changes.flatMap(({ edit }) => linesOf(edit, '+')),
    yes,
  );
  for (const { before, edit } of changes) assertUnchanged(edit.file, before);
  const adoption = { time: new Date().toISOString(), edits: changes.map(({ edit }) => edit) };
  replaceFile(adoptionsFile(), JSON.stringify([...adoptions(), adoption]));
  for (const { after, edit } of changes) replaceFile(edit.file, after);
  console.log('Done. `toolscope advice --undo` takes them out again, and `--outcome` shows later whether they worked.');
}

/** Takes out what the last `--apply` added. */
export async function undoAdvice({ yes }: ApplyFlags): Promise<void> {
  const earlier = adoptions();
  const last = earlier.pop();
  if (!last) return console.log('There is nothing to undo.');
  const changes = last.edits
    .filter(({ file }) => existsSync(file))
    .map((edit) => {
      const { file, added, modeBefore, hash, reverse } = edit;
      const { text, permissions } = readForEditing(file);
      const restored = reverse && text.slice(0, reverse.start) + reverse.text + text.slice(reverse.end);
      const after =
        hashOf(text) === hash ? restored : withPermissions(text, without(permissions, added, modeBefore), file);
      return { edit, before: text, after };
    });
  if (changes.length > 0)
    await confirm(
      changes.flatMap(({ edit }) => linesOf(edit, '-')),
      yes,
    );
  for (const { before, edit } of changes) assertUnchanged(edit.file, before);
  for (const { edit, after } of changes) {
    if (after === null) rmSync(edit.file);
    else replaceFile(edit.file, after);
  }
  if (earlier.length > 0) replaceFile(adoptionsFile(), JSON.stringify(earlier));
  else rmSync(adoptionsFile());
  console.log(`Done.${earlier.length > 0 ? ` ${counted(earlier.length, 'earlier change')} can be undone too.` : ''}`);
}

function chosen(rows: readonly Row[], choice: string): Row {
  const row = /^\d+$/.test(choice) ? rows[Number(choice) - 1] : rows.find(({ rule }) => rule === choice);
  if (row) return row;
  throw invalid(`"${choice}" is not one of the ${counted(rows.length, 'proposed rule')}; give its number or its text`);
}

/** A rule of one project goes into this person's settings for it, and only when run there. */
function fileFor({ scope, repository_names }: Row, files: readonly SettingsFile[], into: string | undefined) {
  const pathOf = (name: string) => files.find(({ layer }) => layer === name && !isManaged(layer))?.path;
  if (into) {
    const path = pathOf(into) ?? (into.endsWith('.json') ? resolve(into) : undefined);
    if (path) return path;
    throw invalid(`--into "${into}" must be user, project, local or a .json file`);
  }
  if (scope !== 'project') return pathOf('user');
  const local = pathOf('local') as string;
  const project = dirname(dirname(local));
  const gitConfig = join(project, '.git', 'config');
  const remotes = existsSync(gitConfig)
    ? readFileSync(gitConfig, 'utf8')
        .replace(/\.git$/gm, '')
        .split(/\s+/)
    : [];
  const isHere = (name: string) =>
    basename(name) === basename(project) || remotes.some((url) => url.replace(':', '/').endsWith(`/${name}`));
  return repository_names.length === 0 || repository_names.some(isHere) ? local : undefined;
}

function readForEditing(file: string) {
  const fault = existsSync(file) && readSettingsFile(file).fault;
  if (fault) throw invalid(`${fault} Mend it first; nothing was changed`);
  const { text, settings } = readSettings(file);
  return { text, permissions: (settings.permissions ?? {}) as Permissions };
}

/** A running client saves rules too, and the question may have stood open for long. */
function assertUnchanged(file: string, text: string): void {
  if (readSettings(file).text !== text)
    throw invalid(`${file} has changed meanwhile; nothing was changed here, so try again`);
}

function reverseOf(before: string, after: string) {
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  let tail = 0;
  while (start < shortest && before[start] === after[start]) start++;
  while (tail < shortest - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start, end: after.length - tail, text: before.slice(start, before.length - tail) };
}

function linesOf({ file, added }: Edit, sign: string): string[] {
  const line = (key: string, value: string) => `  ${sign} ${key.padEnd(5)} ${value}`;
  const lists = LISTS.flatMap((list) => (added[list] ?? []).map((entry) => line(list, entry)));
  return [file, ...lists, ...(added.defaultMode ? [line('defaultMode', added.defaultMode)] : [])].map(printable);
}

async function confirm(lines: readonly string[], yes: boolean | undefined): Promise<void> {
  console.log(`${lines.join('\n')}\n`);
  if (!yes && !(await agrees())) throw invalid('nothing was changed; answer y, or give --yes');
}
