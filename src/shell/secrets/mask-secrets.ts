import { EVERYDAY_WORDS, namesASecret, PASSWORD_OPTIONS, QUERY_SECRETS, TAKES_WORDS } from './secret-names.ts';
import { PLACE_HINT, SECRET_PLACES } from './secret-places.ts';
import { headerValueAt, type Quote, type Span, secretValueAt } from './secret-value.ts';

/** Stands where a secret was. It is a plain word to a shell, to JSON and in a URL. */
export const MASK = '__MASKED__';

const TOKEN_FORMATS = [
  /(?:gh[pousr]|github_pat|npm|hf|gsk|dop_v1|shp(?:at|ss|ca)|whsec|[sr]k_(?:live|test))_(?=\w{0,40}[A-Z\d])\w{16,}/,
  /(?:sk|glpat|glrt|xox[a-z]|xapp|pypi)-(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/,
  /(?:AIza|ya29\.|hvs\.|dckr_pat_)[\w-]{20,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/,
  /eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*/,
];
const TOKEN = new RegExp(`(?<![\\w-])(?:${TOKEN_FORMATS.map((format) => format.source).join('|')})`, 'g');
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:\s|\\[nr]){0,9})(?:(?:Proc-Type|DEK-Info): [\w,-]+\s+){0,2}[\w+/=]{8,}(?:(?:\s|\\[nr]){1,20}(?:[\w+/=]{16,}|[\w+/=]+(?=(?:\s|\\[nr]){1,20}-----END))){0,999}/g;
const URL_PASSWORD = /(:\/\/[^\s:/"'`;&|<>()]{0,200}:)(?!\$\{?\w+\}?@)[^\s/"'`;&|<>()]+(?=@)/g;
/** In quotes, a user or password may have what a shell would otherwise act on. Digits before a slash are a port. */
const QUOTED_URL_PASSWORD =
  /(["'][\w+:]{2,30}:\/\/[^\s:/"'`[]{0,200}:)(?!\d+[/?]|\$\{?\w+\}?[@/?])(?:[^\s"'`$@]|\$(?![({])){1,200}(?=@[\w.-]+[:/?"'])/g;
/** Over HTTP, a user without a password of their own is a token. */
const URL_TOKEN = /((?:https?|rediss?):\/\/)[^\s:/@"'`;&|<>()$]+(?=(?::|:x-oauth-basic|:x)?@)/g;
const DSN_PASSWORD = /(\w:)[^\s:/"'`;&|<>()$]{1,200}(?=@(?:tcp|unix)\()/g;
const XML_PASSWORD = /(<(?:password|passphrase|secret|token|apikey)>)[^<\s"'`$;&|()]+(?=<\/)/gi;
const WEBHOOK =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord\.com\/api\/webhooks\/|api\.telegram\.org\/bot\d+:)[\w/-]+/g;
/** As in `${DB_PASSWORD:-…}`. */
const DEFAULT_VALUE = /(\$\{(\w{1,100}):[-=])[^\s"'`$;&|<>(){}]+(?=\})/g;
/** What precedes a quoted `NAME=value` that is one setting, and no line for a shell. */
const BEFORE_SETTING =
  /(?<=(?: -e(?=..[A-Z\d_]+=)| --env| --build-arg| --set| --set-string| -var|export)[ =]["'][\w.]{0,100})=/y;

/** Text with none of these holds nothing to mask. */
const HINT = new RegExp(
  `pass|pw|secret|token|key|auth|cookie|cred|bearer|_pat|://|mysql|mariadb|@tcp|@unix|${[...PASSWORD_OPTIONS.keys()].join('|')}|${PLACE_HINT}`,
  'i',
);

/**
 * Replaces the secrets that it recognises, in a command, prose or JSON, with `MASK`. It is idempotent, takes linear time,
 * and leaves operators, quotes and substitutions as they were, so that a masked command still shows all that it ran.
 */
export function maskSecrets(text: string): string {
  // A mask is one plain word, which can bring a later secret into its place.
  const masked = maskOnce(text);
  return masked === text ? text : maskOnce(masked);
}

function maskOnce(text: string): string {
  const masked = text.replace(TOKEN, MASK);
  if (!HINT.test(masked)) return masked;
  const shapes = [PRIVATE_KEY, URL_TOKEN, QUOTED_URL_PASSWORD, URL_PASSWORD, DSN_PASSWORD, XML_PASSWORD, WEBHOOK];
  const withoutDefaults = masked.replace(DEFAULT_VALUE, (all, lead, name) => (namesASecret(name) ? lead + MASK : all));
  return maskNamedValues(shapes.reduce((each, shape) => each.replace(shape, `$1${MASK}`), withoutDefaults));
}

/** Between a name and its value. */
const SEPARATOR = /(?:\\?["']\]?)?[ \t]*(?:=>(?= *["'])|=(?![=~>])|:(?![:/]))[ \t]*|[ \t]+(?:\\\n[ \t]*)?(?![\s\\-])/y;

interface Place {
  readonly text: string;
  /** Where the word ends. */
  readonly end: number;
  readonly open: Quote;
  /** The words so far in this command that change what an option means. */
  readonly after: ReadonlySet<string>;
}

function maskNamedValues(text: string): string {
  const pieces = /[\w.-]+|\\["'\\\n]|["';&|\n]/g;
  const after = new Set<string>();
  let open: Quote = '';
  let result = '';
  let maskedFrom = 0;
  let copied = 0;
  for (let found = pieces.exec(text); found; found = pieces.exec(text)) {
    const [piece] = found;
    if (found.index < copied && pieces.lastIndex > maskedFrom) continue;
    if (piece === '"' || piece === "'") open = open === piece ? '' : open || piece;
    else if (piece === "\\'" && open === "'") open = '';
    else if (';&|\n'.includes(piece)) after.clear();
    else if (found.index >= copied && !piece.startsWith('\\')) {
      const secret = secretAfter(piece, { text, end: pieces.lastIndex, open, after });
      if (secret) {
        result += text.slice(copied, secret.start) + MASK;
        maskedFrom = secret.start;
        copied = secret.end;
      }
      if (secret && after.has('sshpass')) after.clear();
      if (/^(?:mysql|mariadb)/.test(piece) && !/[:=/]/.test(text[pieces.lastIndex] ?? '')) after.add('mysql');
      else if (/^set(?:x|env)?$/.test(piece)) after.add('set');
      else if (piece === 'config') after.add(piece);
      else if (PASSWORD_OPTIONS.has(piece)) after.add(piece);
    }
  }
  return result + text.slice(copied);
}

function secretAfter(word: string, place: Place): Span | undefined {
  const { text, end, open, after } = place;
  const start = end - word.length;
  if (word.startsWith('-')) {
    const secret = passwordOption(word, place);
    if (secret) return secret;
  }
  const name = word.toLowerCase();
  const lead = SECRET_PLACES.get(text[end] === '(' ? `${name.slice(name.lastIndexOf('.') + 1)}(` : name);
  const before = lead && read(lead, text, end);
  const placed = before && secretValueAt(text, end + before.length, quoteAfter(before, open));
  if (placed) return placed;
  const separator = read(SEPARATOR, text, end);
  if (!separator || word.length > 100) return undefined;
  const at = end + separator.length;
  if (name === 'bearer')
    return /^[\w.~+/=-]{12}/.test(text.slice(at, at + 12)) ? secretValueAt(text, at, open) : undefined;
  if (separator === '=' && /[?&]/.test(text[start - 1] ?? '') && QUERY_SECRETS.has(name))
    return secretValueAt(text, at, open);
  if (!HINT.test(word) || !namesASecret(word)) return undefined;
  // In a shell `TOKEN= make` is empty; in a script `token = "…"` is not.
  if (separator.startsWith('= ') && !read(/\\?["']/y, text, at)) return undefined;
  // In `password = crypt('…')` the secret comes later.
  if (separator.includes(' =') && read(/[\w.]{1,60}\(/y, text, at)) return undefined;
  if (separator === '=')
    return (open && read(BEFORE_SETTING, text, end) && headerValueAt(text, at, open)) || secretValueAt(text, at, open);
  if (!/[:=]/.test(separator)) {
    const isSet = after.has('set') || (after.has('config') && word.includes('.'));
    return isSet || /^--|^-(?:pass|token)/i.test(word) ? secretValueAt(text, at, open) : undefined;
  }

  if (!open && /^\\?["']/.test(separator)) return read(/\\"/y, text, at) ? secretValueAt(text, at, '') : undefined;
  const inside: Quote = open && separator.startsWith(open) ? '' : open;
  const scheme = read(/(?:\\?["'])?(?:bearer|basic|token|digest|apikey|bot) +/iy, text, at);
  if (scheme && name.endsWith('authorization')) return secretValueAt(text, at + scheme.length, '');
  if (read(/\\?["']/y, text, at)) return secretValueAt(text, at, inside);
  if (name.endsWith('cookie')) return headerValueAt(text, at, inside);
  if (EVERYDAY_WORDS.has(name) || (separator === ':' && !/-|authorization|apikey/.test(name))) return undefined;
  const value = secretValueAt(text, at, inside);
  // In JSON, a number ends at the comma or the brace.
  const number = /^\\?"/.test(separator) && read(/\d+|true|false|null/y, text, at);
  return number ? undefined : value;
}

function passwordOption(word: string, { text, end, open, after }: Place): Span | undefined {
  const start = end - word.length;
  const option = word.startsWith('--') ? word : word.slice(0, 2);
  const gap = read(/[ \t]+(?![\s-])|=/y, text, end).length;
  if (after.has('mysql') && option === '-p') return secretValueAt(text, start + 2, open);
  if (after.has('curl') && /^(?:-[a-zA-Z]*u|-U|-u.+|--user|--proxy-user)$/.test(word)) {
    const at = option === '-u' && word !== option ? start + 2 : end + gap;
    const user = read(/["']?[^\s:"'`;&|<>()]{0,200}:/y, text, at);
    if (!user) return undefined;
    // With no password, the user is the key.
    if (read(/["']?(?:\s|$)/y, text, at + user.length) || at + user.length === text.length) {
      const key = { start: at + Number(/^["']/.test(user)), end: at + user.length - 1 };
      return key.end > key.start && !user.includes('$') ? key : undefined;
    }
    return /^["']/.test(user)
      ? headerValueAt(text, at + user.length, '"')
      : secretValueAt(text, at + user.length, open);
  }
  for (const program of after) {
    const options = PASSWORD_OPTIONS.get(program);
    if (options?.has(word) || (program === 'zip' && /^-[a-z]+P$/.test(word)))
      return secretValueAt(text, end + gap, open);
    if (options?.has(option) && !TAKES_WORDS.has(program)) return secretValueAt(text, start + 2, open);
  }
  return undefined;
}

/** The quote that is open after `text`. */
function quoteAfter(text: string, open: Quote): Quote {
  let quote = open;
  for (const [piece] of text.matchAll(/\\.|["']/g))
    if (piece.length === 1) quote = quote === piece ? '' : quote || (piece as Quote);
  return quote;
}

function read(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}
