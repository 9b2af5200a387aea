import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { invalid } from '../../runtime/problem.ts';

const MOST_NESTING = 64;
const AS_SAVED = { allowTrailingComma: true, allowEmptyContent: true };

/** The value in a settings file, which may have a byte order mark, comments and trailing commas, or be empty. */
export function parseSettings(text: string, name: string): unknown {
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
  if (!first) return value === undefined ? {} : value;
  const line = content.slice(0, first.offset).split(/\r\n?|\n/).length;
  const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  // Only one character: a settings file may hold secrets.
  const found = first.offset < content.length ? JSON.stringify(content.charAt(first.offset)) : 'the end';
  throw invalid(`${name} is not JSON: ${fault.toLowerCase()} at ${found} on line ${line}`);
}
