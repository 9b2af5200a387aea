const normal = (path: string) => path.replaceAll('\\', '/');

const SECRET_FILE = new RegExp(
  `(?:^|[/:])(?:${[
    String.raw`\.env(?:[.*][\w.*-]*)?|[\w-]+\.env|\.envrc|\.dev\.vars`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519|\*)[\w-]*|\.ssh/(?!config|known_hosts|authorized_keys)[^/]+|\.ssh/?|\.aws/?|\.gnupg(?:/.*)?`,
    String.raw`[^/]+\.(?:pem|key|p12|pfx|p8|jks|keystore|ppk|kdbx|tfstate)`,
    String.raw`\.(?:netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|vault-token|htpasswd|s3cfg)|kubeconfig`,
    String.raw`\.?(?:[\w-]*[_-])?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|txt|ini|xml|properties|tfvars|db)|client_secret[\w.-]*\.json`,
    String.raw`\.(?:aws|gem|cargo)/credentials|\.kube/config|\.docker/config\.json|gh/hosts\.yml|\.m2/settings\.xml|\.secrets?`,
    String.raw`[\w-]*service[_-]?account[\w-]*\.json|[\w-]+[_-]key\.json|etc/g?shadow|proc/[^/]+/environ|run/secrets/.+`,
    String.raw`\.?secrets/[^/.]+(?:\.(?:txt|json|ya?ml))?|(?:\.|[\w-]+[_-])?(?:token|api_?key|password)\.txt|\.[\w-]*token`,
    String.raw`\.[\w-]+/(?:[\w.-]+/)*(?:token|credentials|auth\.json)|(?:[\w-]+[_-])?token\.json|[\w-]*adminsdk[\w-]*\.json|wpa_supplicant\.conf`,
    String.raw`\.aws/(?:sso|cli)/cache/.+|\.azure/.*token.*|rclone\.conf|kaggle\.json|\.(?:databrickscfg|boto|dockercfg|authinfo|pgservice\.conf)`,
    String.raw`\.?(?:[\w-]+[_-])?(?:private[_-]?key|vault[_-]?pass(?:word)?|api[_-]key)(?:\.txt)?|\.[\w-]*(?:password|secret|key)s?`,
  ].join('|')})$`,
  'i',
);
const NO_SECRET =
  /(?:^|[/._-])(?:example|sample|template|dist|defaults?|pub|public|pubkey|cert|certificate|crt|ca|cacert|chain|fullchain)(?:[._-][^/]*)?$/i;

/** A file of keys or credentials; not a public key, a certificate or an example. */
export function holdsSecrets(path: string): boolean {
  if (path.length > 1000 || /:\/\/|(?:^|\/)templates\//.test(path)) return false;
  const file = normal(path);
  const name = file.slice(file.lastIndexOf('/') + 1);
  return (
    SECRET_FILE.test(file) &&
    !(/key\.pem$|\.(?:key|p12|pfx)$|credentials\.json$/.test(name) ? /pub|example|sample/i : NO_SECRET).test(name)
  );
}

const CLAUDE_SETTINGS =
  /(?:^|\/)(?:\.claude\/(?:settings(?:\.local)?\.json|hooks(?:\/.*)?)|\.claude\.json|managed-settings(?:\.json|\.d\/.+))$/;

export const isClaudeSettings = (path: string): boolean => CLAUDE_SETTINGS.test(normal(path));
