import { looksLikePath } from '../../../calls/sdk/subjects.ts';

const NOT_FOUND =
  /no such file|\bENOENT\b|FileNotFound|NoSuchFile|(?:does not|doesn't) exist|non-?existent|not found|no files found|cannot find|can't cd to|unable to (?:open|access jarfile)|(?:can't|cannot|could not|couldn't|failed to) (?:open|read|find)|did not match any file|No rule to make target/i;
const ANOTHER_CAUSE =
  /permission denied|is a directory|not a directory|read-only|too many|\b(?:relation|column|table|role|schema|function|sheet|worksheet|key|404|HTTP|route)\b(?![\w./-])(?<![/_.-]\w+)|\bdatabase "\w+" does/i;
/** The file is there, and what is wrong is inside it. */
const INSIDE_THE_FILE =
  /(?:found|find|exist)\b.{0,200} (?:in|from|within) \S|(?<![\w./-])(?:invalid|corrupt\w*|pars(?:e|ing)|decode|format|malformed|syntax|locked|busy|empty|unsupported|unexpected|encrypted|header|magic|string|(?<!match the )pattern|text|old_str)(?![\w/-]|\.\w)/i;
/** The script is there, and the program on its first line is not. */
const NO_INTERPRETER = /bad interpreter|cannot execute/;
const ALWAYS_A_PATH = /no such file|ENOENT|FileNotFound|NoSuchFile|can't cd to|nonexistent/i;
const UNNAMED_FILE =
  /no such file|unable to open database file|Failed to open\/read local data|^(?:Error: )?File not found\.?$/i;

/** Wordings that also name a program or a script, so that only its place tells which path is missing. */
const PLACES = [
  /No such file or directory (?:@ \w+ -|--) (.+?)(?: \([\w:]+\))?$/,
  /(?:FileNotFound|NoSuchFile)Exception: (.+?)(?: \(No such.*)?$/,
  /\w\(([^()]+)\): Failed to open stream/i,
  /^[\w-]+: (?:(?:line )?\d+: )?(?:cd: )?((?:\/|\w+ )[^:'"]*\.\w+|\/[^:'"]+): No such file/,
];
/** Anything else is a sentence, which must not be kept. */
const NAME = /^(?:[^\s{}]+|[^{}]+\.\w{1,8}|\/[^{}]+)$/;
const STARTS_WITH_VERB = /^(?:can|could|unable|fail|open|read|stat|load|error)/i;

/** The path that a line says is not there; empty if it says so of one that it does not name. */
export function missingPathIn(line: string): string | undefined {
  if (!NOT_FOUND.test(line) || NO_INTERPRETER.test(line)) return undefined;
  if (!ALWAYS_A_PATH.test(line) && (ANOTHER_CAUSE.test(line) || INSIDE_THE_FILE.test(line))) return undefined;
  const placed = PLACES.map((place) => place.exec(line)?.[1]).find((path) => path && NAME.test(path));
  if (placed && !(placed.includes(' ') && STARTS_WITH_VERB.test(placed))) return placed;
  return likeliestPathIn(line) ?? (UNNAMED_FILE.test(line) ? '' : undefined);
}

function likeliestPathIn(line: string): string | undefined {
  // The first field is the program that speaks, which may be a path too.
  const message = line
    .replace(/^Exception in thread "[^"]*" /, '')
    .replace(/^[^\s:]+: (?:(?:line )?\d+: )?(?=.*(?::| \(|found|exist|open|cd to))/, '');
  const quoted = [...message.matchAll(/(?<!\w)'([^']+)'|"([^"]+)"|`([^`]+)`/g)].flatMap(
    ([, single, double, back]) => single ?? double ?? back ?? [],
  );
  const words = message.split(/\s+/).map((word) => word.replace(/^[([]|^file:(?:\/\/)?|[)\],.:;!]{1,4}$/g, ''));
  if (!ALWAYS_A_PATH.test(line)) return quoted.find(looksLikePath) ?? words.find(looksLikePath);
  const before = /(?:^|: |open (?:file )?|read |stat )([^\s:]+)(?:: (?:Cannot \w+: )?| \()No such|cd to (\S+)/i.exec(
    message,
  );
  const field = /^error$/i.test(before?.[1] ?? '') ? undefined : (before?.[1] ?? before?.[2]);
  const after = /No such file or directory: ([\w.-]+)$/i.exec(message)?.[1];
  const unquoted = [field ?? '', ...words].find(looksLikePath) ?? field ?? after;
  return quoted.find((text) => NAME.test(text)) ?? unquoted;
}
