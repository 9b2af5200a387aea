// Secrets that only their place gives away. Each pattern is read after one of its words, and ends where the secret starts.
// Every repetition is bounded, so that masking takes linear time.

/** One word of a command, quoted or not. */
const WORD = String.raw`(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'|[^\s"';&|<>()]{1,300})`;
/** Any words of the same command. */
const WORDS = `(?: +${WORD}){0,20}?`;
const OPTIONS = String.raw`(?: +-[\w-]{1,30}){0,8}`;
const NAME = String.raw`["']?[\w.@\\-]{1,100}`;
const QUOTE = String.raw`(?:'\\''|'"'"'|'(?=')'|(?=\\?["']))`;

/** Programs that read a secret from their input. */
const READS_SECRET = [
  String.raw`sudo${WORDS} +(?:-[a-zA-Z]{0,4}S[a-zA-Z]{0,4}|--stdin)\b`,
  String.raw`(?:chpasswd|passwd|smbpasswd|htpasswd|kinit|cryptsetup|su|mkpasswd|vncpasswd|ssh-add|secret-tool|keyring|encrypt_string|signin)(?![\w./-])`,
  // As for a header or a manifest of secrets.
  String.raw`base64(?: +-w ?0)? *(?:$|[|;&)\n])`,
  String.raw`--(?:(?:password|passwd|passphrase|token|key)-(?:stdin|on-stdin|fd)|with-(?:api-key|token))\b`,
  String.raw`(?:secrets? (?:set|put|create|versions add)|env add|login|pass insert)(?![\w./-])|-pass(?:in|out)? stdin`,
].join('|');
const READER = String.raw`(?:${WORD} +){0,12}?["']?(?:/[\w/]{1,30}/)?(?:${READS_SECRET}|ConvertTo-SecureString)`;
/** The rest of a group, as in `(echo a; echo a) | passwd`. */
const GROUP = `(?:(?:(?:;| &&) *(?:echo|sleep)(?: +${WORD})?){0,4};? *[)}])?`;
const STRING = String.raw`\\?["'][^"'\n]{0,100}["']`;

const PLACES: Readonly<Record<string, string>> = {
  'echo printf yes': String.raw`(?: +-[neE]{1,3}){0,3} +(?:["']?%s(?:\\n)?["']? +)?(?=${WORD}${GROUP} *\| *${READER})`,
  'sudo chpasswd passwd smbpasswd kinit cryptsetup su login secret --passphrase-fd': `${WORDS} *<<< *`,
  // SQL
  'alter create set': String.raw` +(?:role|user|login|password)\b[^\n;]{0,200}?(?:(?<=password) +E?|(?<=password) *(?:for \S{1,100} *)?= *(?:password *\()?N?)${QUOTE}`,
  identified: String.raw` +(?:with +\S{1,40} +)?(?:by|as) +(?:password +)?(?:${QUOTE}|(?=\w))`,
  // user/password@database
  'sqlplus sqlldr expdp impdp rman sqlcl thin': String.raw`(?:${OPTIONS} +(?:target +|userid=)?|:)["']?[\w$#]{1,100}/`,
  'redis-cli valkey-cli': `${WORDS} +["']?(?:auth(?: +${WORD}(?= +(?!\\d>)[^\\s;&|<>]))?|requirepass|masterauth) +`,
  setuser: `${WORDS} +(?:["']|\\\\)>`,
  'redis-server': `${WORDS} +--(?:requirepass|masterauth) +`,
  htpasswd: String.raw`(?=${OPTIONS} +-[a-z]{0,5}b)(?:(?=${OPTIONS} +-[a-z]{0,5}n)${OPTIONS}(?: +\d{1,2})?|${OPTIONS}(?: +\d{1,2})? +(?!-)${WORD}) +(?!-)${WORD} +`,
  mosquitto_passwd: `(?: +-c)? +-c?bc?(?: +-c)?(?: +${WORD}){2} +`,
  db2: ` +["']?connect${WORDS} +using +`,
  'mysqladmin nmcli machine': `${WORDS} +(?:password|wifi-sec.psk) +`,
  'smbclient rpcclient smbget': `${WORDS} +(?:-U *|--user[ =])${NAME}%`,
  lftp: `${WORDS} +-u *${NAME},`,
  'http https httpie xh': `${WORDS} +-a +${NAME}:`,
  etcdctl: `${WORDS} +--user[ =]${NAME}:`,
  '--creds --src-creds --dest-creds --credentials': `[ =]${NAME}:`,
  '7z 7za 7zz rar unrar': `${WORDS} +-h?p`,
  'xfreerdp wfreerdp cmdkey signtool': `${WORDS} +/(?:p|pass)[: ]`,
  openssl: ` +passwd(?: +-salt +${WORD}| +-\\w{1,10}){0,5} +(?!-)`,
  mkpasswd: `(?: +-[mS] +${WORD}){0,2} +(?!-)`,
  'add_user change_password authenticate_user wpa_passphrase upwd': ` +${WORD} +`,
  'add-authtoken authtoken convertto-securestring setapikey set-initial-password reset-admin-password -storepasswd':
    '(?: +-(?:string|asplaintext|force)){0,3} +(?!-)',
  vault: ` +(?:login${OPTIONS} +(?!-|\\w+=)|kv +(?:put|patch)${WORDS} +\\w{1,60}=(?![@-]))`,
  'secrets user-secrets': String.raw` +set +(?:\w{1,100}=|(?<=user-secrets set )${WORD} +)(?!-)`,
  'poetry composer': String.raw` +config${OPTIONS} +(?:http-basic\.\S{1,100} +${WORD}|(?:pypi-token|github-oauth)\.\S{1,100}) +`,
  pulumi: ` +config +set(?=${WORDS} +--secret)${OPTIONS} +(?!-)${WORD}${OPTIONS} +(?!-)`,
  cargo: ` +login(?: +--registry +${WORD})? +(?!-)`,
  '--from-literal': String.raw`[ =]["']?[\w.-]{1,100}=`,
  net: String.raw` +(?:user +${WORD}|use(?: +\w:)? +${WORD}(?: +/user:\S{1,100})?) +(?![/*])`,
  mc: ` +(?:alias set|config host add)(?: +${WORD}){3} +`,
  // Functions, whose name ends in a bracket here
  'auth auth( httpbasicauth( login( changeuserpassword(': String.raw` *=? *\( *${STRING}, *(?=\\?["'])`,
  'create_user( create_superuser(': String.raw`\((?: *${STRING},){2} *(?=\\?["'])`,
  'password( set_password( setpassword( check_password( make_password( password_hash( generate_password_hash( crypt( hashpw(': String.raw`\( *b?(?=\\?["'])`,
  'setenvironmentvariable(': String.raw`\( *["']\w{0,60}(?:token|key|secret|password)["'], *(?=["'])`,
};

export const SECRET_PLACES: ReadonlyMap<string, RegExp> = new Map(
  Object.entries(PLACES).flatMap(([words, place]) => {
    // `sudo -S` reads a password, and `sudo -s` does not.
    const pattern = new RegExp(place, words.startsWith('echo') ? 'y' : 'iy');
    return words.split(' ').map((word) => [word, pattern] as const);
  }),
);

/** Text without this has no secret in any of these places, but for those beside a word such as `password`. */
export const PLACE_HINT = String.raw`\b(?:sudo|su|kinit|cryptsetup|env add|identified|sql(?:plus|ldr|cl)|expdp|impdp|rman|oracle|valkey-cli|nmcli|smb\w+|rpcclient|lftp|https?|httpie|xh|creds|7z\w?|(?:un)?rar|\wfreerdp|signtool|add_user|convertto|net use\w?|mc|base64|ssh-add|signin|setuser|db2|etcdctl|poetry|composer|create_\w*user|crypt|encrypt_string)\b`;
