import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { invalid } from '../../runtime/problem.ts';

const MOST_NESTING = 64;
const AS_SAVED = { allowTrailingComma: true, allowEmptyContent: true };

/** The value in a settings file, which may have a byte order mark, comments and trailing commas, or be empty. */
export function parseSettings(text: string, name: string): Record<string, unknown> {
  if (text.includes('\0')) throw invalid(`${name} is not UTF-8 text; save it as UTF-8`);
  const content = text.replace(/^\uFEFF/, '');
  let depth = 0;
  const enter = () => {
    if (++depth > MOST_NESTING) throw invalid(`${name} is nested more than ${MOST_NESTING} deep`);
  };
  const leave = () => void depth--;
  visit(content, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave }, AS_SAVED);

  const errors: ParseError[] = [];
  const value = parse(content, errors, AS_SAVED);
  const [first] = errors;
  if (!first && (value === undefined || isObject(value))) return value ?? {};
  if (!first) throw invalid(`${name} must be a JSON object, as in {"permissions": {"allow": []}}`);
  const line = lineAt(content, first.offset);
  const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  // Only one character: a settings file may hold secrets.
  const found = first.offset < content.length ? JSON.stringify(content.charAt(first.offset)) : 'the end';
  throw invalid(`${name} is not JSON: ${fault.toLowerCase()} at ${found} on line ${line}`);
}

const MODES = ['default', 'manual', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'];
const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isText = (value: unknown) => typeof value === 'string';
/** The client checks every key that it knows. These are the ones that people write by hand. */
const SHAPES: Readonly<Record<string, [string, (value: unknown) => boolean]>> = {
  env: ['an object', isObject],
  model: ['a string', isText],
  cleanupPeriodDays: ['a number', Number.isFinite],
  hooks: ['an object of lists', (value) => isObject(value) && Object.values(value as object).every(Array.isArray)],
  permissions: ['an object', isObject],
  'permissions.allow': ['a list', Array.isArray],
  'permissions.ask': ['a list', Array.isArray],
  'permissions.deny': ['a list', Array.isArray],
  'permissions.additionalDirectories': ['a list of strings', (value) => Array.isArray(value) && value.every(isText)],
  'permissions.defaultMode': [`one of ${MODES.join(', ')}`, (value) => MODES.includes(value as string)],
};

/** Why Claude Code would discard a whole file that `parseSettings` reads, as in "it has a comment on line 2". */
export function whyDiscarded(text: string): string | undefined {
  const content = text.replace(/^\uFEFF/, '');
  const errors: ParseError[] = [];
  const settings = parse(content, errors, { disallowComments: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const fault = printParseErrorCode(first.error) === 'InvalidCommentToken' ? 'a comment on' : 'a trailing comma by';
    return `it has ${fault} line ${lineAt(content, first.offset)}`;
  }
  for (const [path, [shape, fits]] of Object.entries(SHAPES)) {
    const value = path.split('.').reduce((outer, key) => outer?.[key], settings);
    if (value !== undefined && !fits(value)) return `its ${path} is not ${shape}`;
  }
  return undefined;
}

export const discardWarning = (name: string, why: string): string =>
  `Claude Code discards all of ${name}, deny rules included, because ${why}.`;

const lineAt = (text: string, offset: number) => text.slice(0, offset).split(/\r\n?|\n/).length;
