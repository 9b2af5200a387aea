import { wordsOf } from '../words-of.ts';

const SECRET_ENDING = /(?:passwords?|passwd|passphrase|passcode|secret|token|apikey|credentials?)$/;
/** In capitals, words are often run together, as in `SSHPASS`, or followed by a stage, as in `DB_PASS_PROD`. */
const SECRET_VARIABLE =
  /^(?!OLDPWD$)[A-Z\d_]*(?:[A-Z](?<!BY|COM|ASK|MULTI)(?:PASS|PWD?)|CREDS|_PASS_(?:PROD|DEV|TEST|STAGING))$/;
const SECRET_LAST_WORDS = wordsOf('pass pwd pw auth authorization cookie pat');
const KINDS_OF_KEY = wordsOf(
  'api functions access secret private auth signing encryption license master account subscription app',
);
const ABOUT_A_SECRET = wordsOf(
  'file path dir id name names url uri arn type length stdin env ref store manager version',
);

/** Whether a variable, flag, header or key of this name holds a secret: `DB_PASSWORD`, `--token`, `apiKey`. */
export function namesASecret(name: string): boolean {
  const words: string[] =
    name
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  const last = words.at(-1) ?? '';
  if (name === 'PWD' || words[0] === 'no') return false;
  if (SECRET_ENDING.test(last) || SECRET_LAST_WORDS.has(last) || SECRET_VARIABLE.test(name)) return true;
  if (last === 'key' || last === 'keys') return /_KEY$/.test(name) || KINDS_OF_KEY.has(words.at(-2) ?? '');
  return (
    !ABOUT_A_SECRET.has(last) && (words.includes('secret') || words.includes('password') || name.includes('TOKEN_'))
  );
}

/** Words that name a secret, but start ordinary sentences too, as in the commit message `auth: fix the login`. */
export const EVERYDAY_WORDS = wordsOf('auth pass pw pat credential credentials');

/** Names that hold a secret only in a URL's query. */
export const QUERY_SECRETS = wordsOf('key sig signature x-amz-signature x-goog-signature code jwt');

/** Options whose value is a password only after one of these words. */
export const PASSWORD_OPTIONS: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    sshpass: '-p',
    login: '-p',
    mongo: '-p',
    mongosh: '-p',
    mongodump: '-p',
    mongorestore: '-p',
    'redis-cli': '-a',
    twine: '-p',
    rabbitmqadmin: '-p',
    influx: '-p -t',
    altool: '-p',
    rdesktop: '-p',
    'evil-winrm': '-p',
    'elasticsearch-users': '-p',
    plink: '-pw',
    pscp: '-pw',
    slappasswd: '-s',
    security: '-P',
    'set-key-partition-list': '-k',
    nuget: '-k',
    'put-parameter': '--value',
    'hash-password': '--plaintext',
    snmpwalk: '-c -A -X',
    snmpget: '-c -A -X',
    sqlcmd: '-P',
    zip: '-P',
    unzip: '-P',
    bcp: '-P',
    ipmitool: '-P',
    mosquitto_pub: '-P',
    mosquitto_sub: '-P',
    cqlsh: '-p',
    'cypher-shell': '-p',
    useradd: '-p',
    usermod: '-p',
    mongoexport: '-p',
    mongoimport: '-p',
    'ssh-keygen': '-N -P',
    'valkey-cli': '-a',
    'unlock-keychain': '-p',
    'create-keychain': '-p',
    'add-generic-password': '-w',
    'add-internet-password': '-w',
    ldapsearch: '-w',
    ldapadd: '-w',
    ldapmodify: '-w',
    ldapdelete: '-w',
    ldapwhoami: '-w',
    ldappasswd: '-w -s -a',
    openssl: '-k -K -pass -passin -passout',
    keytool: '-storepass -keypass -srcstorepass -deststorepass',
    jarsigner: '-storepass -keypass',
    curl: '-b --oauth2-bearer',
    secret: '-b --body --value --secret-string',
    secretsmanager: '--secret-string',
  }).map(([program, options]) => [program, wordsOf(options)]),
);

/** Their options are words behind one dash, so `-keyout` is not `-k` with a value. */
export const TAKES_WORDS = wordsOf('openssl influx altool nuget secret');
