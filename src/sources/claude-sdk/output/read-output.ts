import { stripVTControlCharacters } from 'node:util';
import {
  type Complaint,
  type Effect,
  each,
  MAX_COMPLAINTS,
  MAX_SUBJECT_LENGTH,
  type Report,
  storable,
} from '../../../calls/sdk/effects.ts';
import { looksLikePath } from '../../../calls/sdk/subjects.ts';
import { maskSecrets } from '../../../shell/secrets/mask-secrets.ts';
import { isObject, parseJson } from '../read-messages.ts';
import { complaintIn } from './complaint-in.ts';

interface Streams {
  readonly stdout: string;
  readonly stderr: string;
  readonly exit?: number | undefined;
  readonly error?: string | undefined;
}

const MAX_LINE_LENGTH = 1000;
/** Of a longer output, the first and last half of this many lines are read. */
const MAX_LINES = 2000;

/** A line with none of these says nothing of interest, and most lines have none. */
const NOTABLE =
  /no[t ]|n't|err|fail|unable|unbound|unknown|unset|undefined|missing|required|must|refused|timed out|unreachable|bad |exception|ENOENT|EAI_|ETIMEDOUT|ENETU|sh: |^\w+: [./~]|denied|declined|rejected|blocked|fatal|^E: |traceback/i;
const TROUBLE =
  /^(?:\w*(?:error|exception)\b|fatal\b|E: |npm (?:ERR!|error)|Traceback |curl: \(\d|make: \*\*\*|\S*sh: )|^[\w./-]+: (?:error|fatal|cannot|can't|could not|failed|unable|invalid|unrecognized|missing)|^[a-z]\w*: [./~]\S*: |permission denied|read-only file system|no space left|not permitted|timed out|ERROR \d{3}|\b(?:denied|rejected|declined|blocked) by|not allowed|had non-zero exit|is not available/i;
const REFUSAL =
  /^(?:[a-z][\w./-]*|Error|ERROR): |permission denied|\b(?:denied|rejected|declined|blocked) by|not allowed/;
const DATED =
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:|\d\d:\d\d:\d\d)|^[\w./-]+\.(?:log|txt|out|md)[:-]\d*:?\S|^\d+:\S/;
const EXIT_CODE =
  /^(?:Error: )?[[(<]?(?:(?:command|process) (?:failed|exited) with )?(?:exit|return)?[ _]?(?:code|status)[:=> ]+(\d{1,3})\b/i;
const SAVED =
  /\b(?:saved|wrote|written|created|exported|generated)\b(?: [^/\n]{0,60}?)?:? ['"]?((?:\.{0,2}\/)?[\w./-]+\.\w+)['"]?(?:[.!]?$| \()/i;

/** What a tool's result says. Only the subjects of its messages are kept. */
export function readOutput(output: unknown): Report {
  const { stdout, stderr, exit: given, error } = streamsOf(output);
  const [printed, errors] = [linesOf(stdout), linesOf(stderr)];
  const exit = given ?? statedExit(printed);
  const notable = [...errors, ...printed].filter((line) => NOTABLE.test(line));
  const onStderr = new Set(errors);
  const trouble = notable.filter((line) => TROUBLE.test(line));
  const isData = (line: string) => (given === 0 ? !onStderr.has(line) : exit === 0 || (!exit && DATED.test(line)));
  const readsEnvironment = /os\.environ|<frozen os>|\/os\.py"/.test(stdout + stderr);

  const complaints = new Map<string, Complaint>();
  for (const line of notable) {
    const { lack, subject = '', vague } = complaintIn(line) ?? {};
    if (!lack || subject.length > MAX_SUBJECT_LENGTH || complaints.has(lack + subject)) continue;
    complaints.set(lack + subject, {
      lack,
      subject: maskSecrets(subject),
      ...(vague && !(readsEnvironment && line.startsWith('KeyError')) && { vague }),
      ...(isData(line) && { printed: true }),
      ...(onStderr.has(line) && { onStderr: true }),
    });
    if (complaints.size === MAX_COMPLAINTS) break;
  }
  if (error === 'file_not_found' && !complaints.size) complaints.set('', { lack: 'path', subject: '' });
  const announced = storable([...printed, ...errors].flatMap(announcedIn));
  return {
    ...(exit !== undefined && { exit }),
    ...(error !== undefined && { error }),
    ...(complaints.size > 0 && { complaints: [...complaints.values()] }),
    ...(announced.length > 0 && { announced }),
    ...(trouble.length > 0 && { troubled: true }),
    ...(trouble.some((line) => REFUSAL.test(line) && !DATED.test(line)) && { refused: true }),
    ...(notable.includes('Traceback (most recent call last):') && { crashed: true }),
    ...(/^(?:\r?\n|(?:None|undefined)\s{0,2})$/.test(stdout + stderr) && { blank: true }),
  };
}

function streamsOf(output: unknown): Streams {
  const blocks = [output].flat().map((block) => (typeof block === 'string' ? { text: block } : block));
  const objects = blocks.filter(isObject);
  const [first = {}] = objects;
  if (typeof first.error_code === 'string') {
    const error = /^\w{1,60}$/.test(first.error_code) ? first.error_code : 'unknown';
    return { stdout: '', stderr: textOf(first.error_message), error };
  }
  if (textOf(first.type).startsWith('text_editor_code_execution_')) return { stdout: '', stderr: '', exit: 0 };
  const text = objects.map((block) => textOf(block.text)).join('\n');
  // An application's own shell tool often answers with JSON of the sandbox's shape.
  const result = text.startsWith('{') ? parseJson(text) : first;
  if (!isObject(result) || !['stdout', 'stderr', 'output', 'error', 'return_code'].some((key) => key in result)) {
    return { stdout: text, stderr: '' };
  }
  const exit = [result.return_code, result.returncode, result.exit_code, result.exitCode].find(Number.isInteger);
  return {
    stdout: textOf(result.stdout ?? result.output),
    stderr: textOf(result.stderr ?? result.error),
    exit: typeof exit === 'number' ? exit : undefined,
  };
}

const textOf = (value: unknown) => (typeof value === 'string' ? value : '');

function linesOf(text: string): string[] {
  const lines = text.split(/[\r\n]+/).filter(Boolean);
  const read = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES / 2), ...lines.slice(-MAX_LINES / 2)] : lines;
  return read.map((line) =>
    stripVTControlCharacters(line.slice(0, MAX_LINE_LENGTH))
      .replace(/<\/?(?:error|stderr|stdout|output)>|^(?:stderr|stdout):/gi, '')
      .trim(),
  );
}

function statedExit(lines: readonly string[]): number | undefined {
  const stated = [lines[0] ?? '', lines.at(-1) ?? ''].filter((line) => /exit|return|failed with/i.test(line));
  const code = stated.map((line) => EXIT_CODE.exec(line)?.[1]).find(Boolean);
  return code === undefined ? undefined : Number(code);
}

function announcedIn(line: string): Effect[] {
  if (line.startsWith('Successfully installed ')) {
    const names = line.split(' ').flatMap((word) => /^([\w.-]+)-\d[^-]*$/.exec(word)?.[1] ?? []);
    return names.map((name) => ['install', `python:${name}`]);
  }
  const python = /^\+ ([\w.-]+)==\d/.exec(line)?.[1];
  if (python) return [['install', `python:${python}`]];
  const node = /^\+ ((?:@[\w.-]+\/)?[\w.-]+)[@ ]\d+\.\d/.exec(line)?.[1];
  if (node) return [['install', `node:${node}`]];
  const system = /^Setting up ([\w.+-]+)(?::\w+)? \(/.exec(line)?.[1];
  if (system) return [['install', `system:${system}`]];
  const path = SAVED.exec(line)?.[1];
  const isClaim =
    path && looksLikePath(path) && !/\b(?:not?|would|will|from|by)\b|n't|fail/i.test(line.replace(path, ''));
  return each('make', isClaim && !DATED.test(line) ? [path] : []);
}
