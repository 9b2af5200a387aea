import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, parse } from 'jsonc-parser';
import { invalid } from '../../runtime/problem.ts';

/** The part of `permissions` that advice writes. */
export type Permissions = Partial<Record<(typeof LISTS)[number], string[]>> & { defaultMode?: string };

export const LISTS = ['allow', 'ask', 'additionalDirectories'] as const;

/** What a file's permissions lack of the wanted ones. */
export function lacking(own: Permissions, wanted: Permissions): Permissions {
  const added: Permissions = {};
  for (const list of LISTS) {
    const entries = wanted[list]?.filter((entry) => !own[list]?.includes(entry));
    if (entries?.length) added[list] = entries;
  }
  if (wanted.defaultMode && wanted.defaultMode !== own.defaultMode) added.defaultMode = wanted.defaultMode;
  return added;
}

export function withAdded(own: Permissions, added: Permissions): Permissions {
  const all = { ...own, ...added };
  for (const list of LISTS) if (added[list]) all[list] = [...(own[list] ?? []), ...added[list]];
  return all;
}

/** A list that this leaves empty goes too. A mode that was changed since stays. */
export function without(own: Permissions, added: Permissions, modeBefore: string | undefined): Permissions {
  const rest: Record<string, unknown> = { ...own };
  for (const list of LISTS.filter((each) => added[each])) {
    const kept = own[list]?.filter((entry) => !added[list]?.includes(entry));
    rest[list] = kept?.length ? kept : undefined;
  }
  if (added.defaultMode && own.defaultMode === added.defaultMode) rest.defaultMode = modeBefore;
  return JSON.parse(JSON.stringify(rest));
}

/** The text of a settings file with other permissions. Everything else stays, in its order and indentation. */
export function withPermissions(text: string, permissions: Permissions, file: string): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  const own: Permissions = parse(text).permissions ?? {};
  const changed = ([...LISTS, 'defaultMode'] as const)
    .filter((key) => !isDeepStrictEqual(own[key], permissions[key]))
    .reduce(
      (each, key) => applyEdits(each, modify(each, ['permissions', key], permissions[key], { formattingOptions })),
      text,
    );
  if (isDeepStrictEqual(JSON.parse(changed).permissions ?? {}, JSON.parse(JSON.stringify(permissions)))) return changed;
  throw invalid(`${file} has "permissions", or one of its lists, twice; remove one. Nothing was changed`);
}
