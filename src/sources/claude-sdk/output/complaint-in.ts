import type { Complaint, Lack } from '../../../calls/sdk/effects.ts';
import { hostsIn } from '../../../calls/sdk/subjects.ts';
import { missingPathIn } from './missing-path-in.ts';

/** The first group is the subject. */
type Wording = readonly [pattern: RegExp, lack: Lack, prefix?: string];

const SHELL = String.raw`^(?:\S*sh|\S+\.sh|eval): (?:(?:line )?\d+: )?`;

const WORDINGS: readonly Wording[] = [
  [/No module named '?([\w.]+)/, 'module', 'python:'],
  [/(?:Missing optional dependency '|`Import )([\w.-]+)/, 'module', 'python:'],
  [/(?:Package\(s\) not found: |No package metadata was found for )([\w.-]+)/, 'module', 'python:'],
  [/(?:Cannot find module|cannot load such file --) '?((?:\.{0,2}\/)[^']+)/, 'path'],
  [/Cannot find (?:module|package) ['"]((?:@[\w.-]+\/)?[\w.-]+)/, 'module', 'node:'],
  [/there is no package called '([\w.]+)/, 'module', 'r:'],
  [/cannot load such file -- ([\w/-]+)/, 'module', 'ruby:'],
  [/(?:no required module provides package |cannot find package ")[\w./-]*\/([\w.-]+)/, 'module', 'go:'],
  [/Can't locate ([\w/]+)\.pm in @INC/, 'module', 'perl:'],
  [/command not found: ([\w.+-]+)$/, 'program'],
  [/(?:^|\s)([\w.+-]+): (?:command not found|No such command)/i, 'program'],
  [new RegExp(String.raw`${SHELL}(?:exec: )?([\w.+-]+): not found$`), 'program'],
  [/(?:Command '|Unknown command: |which: no |\bspawn(?:Sync)? )([\w.+-]+)(?:' not found|$| in \(| ENOENT)/, 'program'],
  [/['"]([\w.+-]+)['"](?:: executable file not found| is not recognized as)/, 'program'],
  [/(?:failed to execute (?:PosixPath\()?'|Cannot run program ")([\w.+-]+)['"]/, 'program'],
  [/(?<![\w.+-])([\w.+-]+) is not installed or it's not in your PATH/, 'program'],
  [/\b(\w+): (?:unbound variable|parameter (?:null or )?not set)/, 'variable'],
  [
    /\b[Vv]ariable:? ['"$]*([A-Z_][A-Z\d_]+)['"]?,? (?:is |was )?(?:not|missing|unset|undefined|required|must)/,
    'variable',
  ],
  [
    /\b([A-Z_][A-Z\d_]+)['"]? (?:env(?:ironment)? var(?:iable)? )?(?:is not set|not set|is unset|must be set)/,
    'variable',
  ],
  [
    /\b([A-Z_][A-Z\d_]+)['"]? env(?:ironment)? var(?:iable)? (?:is |was )?(?:not|missing|required|undefined)/,
    'variable',
  ],
  [
    /(?:[Mm]issing|[Uu]nset|[Uu]ndefined|[Ss]et the) (?:required )?env(?:ironment)? var(?:iable)?:? ['"$]*([A-Z_][A-Z\d_]+)/,
    'variable',
  ],
  [/[Ee]nvironment variable (?:not found|not set|is not set): ['"]?(\w+)/, 'variable'],
  [/\b[Ss]et(?:ting)? the ['"`]?([A-Z_][A-Z\d_]+)['"`]? env(?:ironment)? var/, 'variable'],
  [/^NameError: name '(\w+)' is not defined/, 'name'],
];

/** These say that a variable is unset only when a program asked the environment for it. */
const VAGUE_VARIABLE = new RegExp(
  String.raw`^KeyError: '(\w+)'$|key not found: "(\w+)"|${SHELL}([A-Z_][A-Z\d_]+): |\b([A-Z_][A-Z\d_]+) is (?:required|undefined|not defined|missing|empty)`,
);

const NO_NETWORK =
  /(?:could(?: not|n't)|unable to|failed to|cannot|can't) resolve (?:host|proxy|')|temporary failure (?:in name resolution|resolving)|name or service not known|nodename nor servname|no address associated with hostname|network is unreachable|no route to host|\b(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|EHOSTUNREACH|UnknownHostException|NameResolutionError|CondaHTTPError)\b|could not translate host name|unknown (?:mysql )?(?:server )?host|no such host|dns error|bad address '|no servers could be reached|failed to establish a new connection|could not connect to the endpoint URL|failed to connect to \S+ port/i;
/** These are as true of a server in the sandbox itself, so they count only with a host that is not. */
const NO_CONNECTION =
  /max retries exceeded with url|\b(?:ECONNREFUSED|ETIMEDOUT|ConnectTimeout|ConnectError)\b|connection (?:timed out|refused)|urlopen error|fetch failed|tunnel (?:connection )?failed|resolving timed out|\(from versions: none\)|i\/o timeout|failed to open TCP connection/i;
const HOST =
  /(?:host=|resolve (?:host(?:name| address)?:? |proxy: )?|resolving |host name |server host |bad address |connect to (?:host )?|connection to (?:server at )?|lookup |UnknownHostException: |EAI_AGAIN |ENOTFOUND |E[A-Z]+(?:REACH|REFUSED|OUT) |^ping: (?!connect))['"]?(?!host\b|the\b|server\b|timed\b|address\b)([a-zA-Z\d][\w.-]*\w)/;

/** What one line of output says is missing. */
export function complaintIn(rawLine: string): Complaint | undefined {
  const line = rawLine.replace(/[‘’]/g, "'").replace(/`([^`' ]+)'/g, "'$1'");
  if (NO_NETWORK.test(line) || NO_CONNECTION.test(line)) {
    const subject = HOST.exec(line)?.[1]?.toLowerCase() ?? hostsIn(line)[0] ?? '';
    const isClear = subject || (NO_NETWORK.test(line) && !/refused/i.test(line));
    return { lack: 'network', subject, ...(!isClear && { vague: true }) };
  }
  for (const [pattern, lack, prefix = ''] of WORDINGS) {
    const subject = pattern.exec(line)?.[1];
    if (subject) return { lack, subject: prefix + (prefix === 'perl:' ? subject.replaceAll('/', '-') : subject) };
  }
  const path = missingPathIn(line);
  if (path !== undefined) return { lack: 'path', subject: path };
  const variable = VAGUE_VARIABLE.exec(line)?.slice(1).find(Boolean);
  return variable ? { lack: 'variable', subject: variable, vague: true } : undefined;
}
