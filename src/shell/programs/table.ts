import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { DEPLOY_ROWS } from './deploy-rows.ts';
import type { Entry, Purpose, Risk, Row } from './entry.ts';
import { FAMILY_ROWS } from './family-rows.ts';
import { PURPOSE_ROWS } from './purpose-rows.ts';
import { RISK_ROWS } from './risk-rows.ts';

/** What a user adds to the table, by a command's first words. */
export type OwnPrograms = Readonly<
  Record<string, { readonly purpose?: Purpose; readonly risks?: readonly Risk[]; readonly never_propose?: boolean }>
>;

/** The commands that start with some words: what is known of them, and of those that go on with one more. */
export interface Branch {
  readonly entries: Entry[];
  readonly next: Map<string, Branch>;
}

/** `python` for `/usr/bin/python3.12`. */
export function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  return /[\d.]/.test(name) ? name.replace(/\.(?:exe|cmd|bat)$/i, '').replace(/^(python|pip)[\d.]+$/, '$1') : name;
}

function tableOf(own: OwnPrograms): Branch {
  const root: Branch = { entries: [], next: new Map() };
  const add = (branch: Branch, entry: Entry, [choices, ...rest]: readonly string[]): void => {
    if (choices === undefined) branch.entries.push(entry);
    for (const choice of choices?.split('|') ?? []) {
      const word = branch === root ? programName(choice) : choice;
      if (!branch.next.has(word)) branch.next.set(word, { entries: [], next: new Map() });
      add(branch.next.get(word) as Branch, entry, rest);
    }
  };
  const ownRows = Object.entries(own).map(
    ([command, { never_propose, ...entry }]): Row => [
      { ...entry, isOwn: true, ...(never_propose && { isBarred: true }) },
      command,
    ],
  );
  for (const [entry, commands] of [...ownRows, ...DEPLOY_ROWS, ...PURPOSE_ROWS, ...RISK_ROWS, ...FAMILY_ROWS]) {
    for (const command of commands.split(',')) add(root, entry, command.trim().split(/\s+/));
  }
  return root;
}

const SHARED_AS = 'toolscope.programs';
let table: Branch | undefined;

/** The one table of programs, which gives purposes, risks and what advice may propose. */
export function programTable(): Branch {
  table ??= tableOf((getEnvironmentData(SHARED_AS) as OwnPrograms | undefined) ?? {});
  return table;
}

/** Adds a user's programs to the table, for this thread and for those that it starts later. */
export function extendPrograms(own: OwnPrograms = {}): void {
  if (JSON.stringify(own) === JSON.stringify(getEnvironmentData(SHARED_AS) ?? {})) return;
  setEnvironmentData(SHARED_AS, own);
  table = undefined;
}

/** The entries for a command's first word, its first two, and so on. */
export function entriesAlong(words: readonly string[]): (readonly Entry[])[] {
  const found: Entry[][] = [];
  for (
    let branch = programTable().next.get(words[0] ?? '');
    branch;
    branch = branch.next.get(words[found.length] ?? '')
  ) {
    found.push(branch.entries);
  }
  return found;
}
