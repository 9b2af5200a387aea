import { wordsOf } from '../../shell/words-of.ts';

/** Variables that may stand before an allowed command. Any other needs a rule that spells it out. */
const HARMLESS_VARIABLES =
  wordsOf(`CI NODE_ENV FORCE_COLOR NO_COLOR CLICOLOR CLICOLOR_FORCE TERM COLORTERM COLUMNS LINES TZ
  LANGUAGE LC_TIME CHARSET LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS GCC_COLORS TIME_STYLE BLOCK_SIZE BLOCKSIZE GOOS GOARCH
  GOEXPERIMENT CGO_ENABLED GO111MODULE RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTEST_DEBUG
  PYTEST_DISABLE_PLUGIN_AUTOLOAD GIT_TERMINAL_PROMPT DEBIAN_FRONTEND ANTHROPIC_API_KEY`);

export function isHarmlessAssignment(text: string): boolean {
  const [, name = '', value = ''] = /^(\w+)=([\w./:-]+)$/.exec(text) ?? [];
  if (/^(?:LANG|LC_ALL|LC_CTYPE)$/.test(name)) return /^(?:C|POSIX|\w+\.UTF-8)$/.test(value);
  return HARMLESS_VARIABLES.has(name) && (!/^(?:COLUMNS|LINES)$/.test(name) || /^\d+$/.test(value));
}

const duration = String.raw`\d+(?:\.\d+)?[smhd]?`;
const timeoutOption = String.raw`--foreground|--preserve-status|--verbose|-v|--(?:signal|kill-after)=\w+|-[ks] \w+`;
const WRAPPER = new RegExp(
  String.raw`^(?:timeout (?:(?:${timeoutOption}) )*${duration}|time|nohup|nice(?: -n -?\d+| -\d+)?|stdbuf(?: -[ioe]\w+)+|command(?: -p)?|builtin|noglob) (?=[^-])`,
);
/** Behind the other wrappers, a read-only command needs a rule. */
const READ_ONLY_WRAPPER = new RegExp(`^(?:timeout ${duration}|command(?: -p)?|builtin|noglob) $`);

/** How many of a command's first words are wrappers that an allow rule looks through. */
export function skipWrappers(texts: readonly string[]): { count: number; keepsReadOnly: boolean } {
  let count = 0;
  let keepsReadOnly = true;
  for (;;) {
    const wrapper = WRAPPER.exec(texts.slice(count, count + 10).join(' '))?.[0];
    if (!wrapper) return { count, keepsReadOnly };
    count += wrapper.split(' ').length - 1;
    keepsReadOnly &&= READ_ONLY_WRAPPER.test(wrapper);
  }
}
