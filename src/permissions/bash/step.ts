import type * as bash from 'unbash';
import { BASH } from '../../shell/shell-tools.ts';
import { unwrap } from '../../shell/unwrap.ts';
import type { Need } from '../tools/tool.ts';
import { type Paths, pathsOf } from './paths.ts';
import { hasReadOnlyForms, isAcceptedEdit, isReadOnly } from './read-only.ts';
import { isUncheckable } from './uncheckable.ts';
import { isHarmlessAssignment, skipWrappers } from './wrappers.ts';

/** One command of a line, as the client's permission check sees it. Its text has no redirections or wrappers. */
export interface Step extends Need, Paths {
  /** The program that runs and its arguments, without quotes. */
  readonly words: readonly string[];
  readonly isReadOnly: boolean;
  readonly isUncheckable: boolean;
  /** Files that a redirection reads and writes. */
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
}

export function stepOf(command: bash.Command, name: bash.Word, line: string, isPlain: boolean): Step {
  const all = [name, ...command.args];
  const assignments = command.prefix.filter((each) => each.type === 'Assignment');
  const unknownAt = assignments.findIndex((each) => !isHarmlessAssignment(each.text));
  const kept = unknownAt < 0 ? [] : assignments.slice(unknownAt);
  const wrappers = skipWrappers(all.map((word) => word.text));
  const values = all.map((word) => (word.type === 'Word' ? word.value : word.text));
  const inner = values.slice(wrappers.count);
  const words = inner[0] === 'env' ? unwrap(inner.map((value) => ({ value }))).map(({ value }) => value) : inner;

  const end = command.redirects.some((each) => each.type === 'HereString') ? command.end : all.at(-1)?.end;
  const from = (start: bash.CommandArgument | undefined) => {
    const program = start?.type === 'Word' && /^[\w./-]+$/.test(start.value) ? start.value : start?.text;
    return `${program}${line.slice(start?.end, end)}`.replace(/[ \t]+\\\n[ \t]*/g, ' ');
  };
  const text = from(kept[0] ?? all[wrappers.count]);
  const hasGlob = all.some((word) => word.type === 'Word' && word.parts?.some((part) => part.type === 'Glob'));
  const readOnly = wrappers.keepsReadOnly && !(wrappers.count > 0 && inner[0] === 'cd') && isReadOnly(inner, hasGlob);
  const paths = pathsOf(words);
  const files = command.redirects.flatMap((each) =>
    each.type === 'Redirect' && !(each.operator.endsWith('&') && /^\d$/.test(each.target?.text ?? ''))
      ? [{ operator: each.operator, path: each.target?.value ?? '' }]
      : [],
  );
  const filesBy = (isInput: boolean) =>
    files
      .filter(({ operator, path }) => (operator === '<') === isInput && path !== '/dev/null')
      .map(({ path }) => path);
  return {
    tool: BASH,
    reason: !readOnly && hasReadOnlyForms(words) ? 'unfamiliar_option' : 'no_rule',
    isFreeIn: isPlain && isAcceptedEdit(values) ? 'acceptEdits' : undefined,
    text,
    spellings: [...new Set([text, from(assignments[0] ?? name), line.slice(command.pos, command.end)])],
    words,
    isReadOnly: readOnly,
    isUncheckable: isUncheckable(words, hasGlob) || isUncheckable(inner, hasGlob) || /^\w+=/.test(words[0] ?? ''),
    ...(readOnly && !hasGlob ? { reads: [...paths.reads, ...paths.writes], writes: [] } : paths),
    inputs: filesBy(true),
    outputs: filesBy(false),
  };
}
