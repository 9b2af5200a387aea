const normal = (path: string) => path.replaceAll('\\', '/');

const SECRET_FILE = new RegExp(
  `(?:^|[/:])(?:${[
    String.raw`\.env(?:[.*_-](?!d\.ts|[jt]s$)[\w.*-]*)?|[\w-]+\.env|\.envrc|\.dev\.vars`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519|\*)[\w-]*|[\w-]+_(?:rsa|ed25519)|[\w-]*deploy[_-]key|\.ssh/(?!config|known_hosts|authorized_keys)[^/]+|\.ssh/?|\.aws/?|\.gnupg(?:/.*)?|ssh_host_\w+_key`,
    String.raw`[^/]+\.(?:pem|key|p12|pfx|p8|jks|keystore|ppk|kdbx|tfstate|tfstate\.backup|keytab|publishsettings)`,
    String.raw`\.(?:netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|vault-token|htpasswd|s3cfg|mylogin\.cnf|terraformrc|sentryclirc)|_netrc|[\w.-]*kubeconfig(?:[_-]\w+)?(?:\.ya?ml)?`,
    String.raw`(?:[\w.-]*[._-])?(?:credentials?|creds|secrets?|passwords)(?:[._-](?:prod\w*|stag\w+|dev|local|auto|enc|tfrc))*(?:\.\w+)?\.(?:json|ya?ml|toml|txt|ini|xml|properties|tfvars|db|csv|conf|cfg|exs|plist|xcconfig)`,
    String.raw`client_secret[\w.-]*\.json|(?:\.|(?!test_)[\w-]+_)?secrets\.(?:py|sh|h)|wp-config\.php|(?:key|keystore|signing)\.properties|\w*accessKeys\.csv`,
    String.raw`\.kube/[\w.-]*(?:config|\.ya?ml)[\w-]*|k3s\.yaml|kubernetes/\w+\.conf|age/keys?\.txt|\.gradle/gradle\.properties|wireguard/\w+\.conf|ssl/private/.+`,
    String.raw`\.?(?:secrets|credentials|creds|keys)/(?:[^/]+\.(?:txt|json|ya?ml)|\*)|(?:sa|gcp|key)(?:[_-]sa)?\.json|credentials|serviceaccount/token|\.mysql/.*\.cnf|debian\.cnf`,
    String.raw`\.(?:aws|gem|cargo)/credentials|\.kube/config|\.docker/config\.json|gh/hosts\.yml|\.m2/settings\.xml|\.secrets?`,
    String.raw`[\w-]*service[_-]?account[\w-]*\.json|[\w-]+[_-]key\.json|etc/g?shadow|proc/[^/]+/environ|run/secrets/.+`,
    String.raw`\.?secrets/[^/.]+(?:\.(?:txt|json|ya?ml))?|(?:\.|[\w-]+[_-])?(?:token|api_?key|password)\.txt|\.[\w-]*token`,
    String.raw`\.[\w-]+/(?:[\w.-]+/)*(?:token|credentials|secrets|auth\.json|access_tokens\.db)|composer/auth\.json|(?:[\w-]+[_-])?token\.json|[\w-]*adminsdk[\w-]*\.json|wpa_supplicant\.conf`,
    String.raw`\.aws/(?:sso|cli)/cache/.+|\.azure/.*token.*|rclone\.conf|kaggle\.json|\.(?:databrickscfg|boto|dockercfg|authinfo|pgservice\.conf)`,
    String.raw`\.?(?:[\w-]+[_-])?(?:private[_-]?key|vault[_-]?pass(?:word)?|api[_-]key)(?:\.txt)?|\.[\w-]*(?:password|secret|key)s?`,
    String.raw`\.(?:yarnrc\.yml|pip/pip\.conf|bundle/config|oci/config|snowsql/config|dbt/profiles\.yml|fly/config\.yml|wrangler/config/.+|modal\.toml|msmtprc|fetchmailrc|smbcredentials|passwd-s3fs|google_authenticator|erlang\.cookie|password-store/.+)`,
    String.raw`(?:gcloud|doctl|hcloud|glab-cli|stripe|ngrok|containers)/(?:legacy_credentials/.+|config\.(?:ya?ml|toml)|cli\.toml|ngrok\.yml|auth\.json)|\.config/hub|local\.settings\.json|logins\.json|key[34]\.db|Login Data|[^/]+\.(?:keychain(?:-db)?|ovpn|agekey|secret)|wallet\.dat|mnemonic(?:\.txt)?|solana/id\.json|server/(?:node-)?token|initialAdminPassword`,
  ].join('|')})$`,
  'i',
);
const NO_SECRET =
  /(?:^|[/._-])(?:example|sample|template|tmpl|tpl|schema|sealed|external|dist|defaults?|pub|public|pubkey|cert|certificate|crt|ca|cacert|chain|fullchain)(?:[._-][^/]*)?$/i;

/** A file of keys or credentials; not a public key, a certificate or an example. */
export function holdsSecrets(path: string): boolean {
  if (
    path.length > 1000 ||
    /(?<!s3|gs):\/\/|(?:^|\/)(?:templates|node_modules|site-packages)\/|\/lib\/python/.test(path)
  )
    return false;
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
