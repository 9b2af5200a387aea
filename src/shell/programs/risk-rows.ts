import type { Risk, Row } from './entry.ts';

const has = (risk: Risk, commands: string, when?: RegExp, unless?: RegExp): Row => [
  { risks: [risk], ...(when && { when }), ...(unless && { unless }) },
  commands,
];

const NAMES_SECRET = /secret|passw|token|_key|database_url/i;
const TRIAL = / -[a-zA-Z]*n[a-zA-Z]* /;

/** Every row that applies counts. What depends on paths, or on a command's neighbours, is in `meaning/risks-of.ts`. */
export const RISK_ROWS: readonly Row[] = [
  has('deletes', 'rm', / -[dfiIv]*[rR][dfiIvrR]* | --recursive /),
  has('deletes', 'hdfs|hadoop|mc|dbfs|databricks', / -?rm (?:-\S+ )*(?:-[rR]\w*|--recursive) /),
  has('deletes', 'az storage', / delete-batch /),
  has('deletes', 'find', / -delete /),
  has(
    'deletes',
    `rimraf|del-cli|premove|npkill|pyclean|mkfs|mkfs.ext4|mkfs.xfs|wipefs|clear-recyclebin|format-volume, zfs destroy, btrfs subvolume delete, dvc gc,
    nix-collect-garbage, docker|podman system|volume|image|container|builder|buildx prune, docker|podman volume rm|remove,
    podman system reset, rclone purge|delete|sync, hg purge`,
  ),
  has('deletes', 'docker|podman compose down', / -v | --volumes /),
  has('deletes', 'rsync, aws s3 sync, gcloud storage rsync', / --del/, TRIAL),
  has('deletes', 'gsutil rsync', / -[a-z]*d[a-z]* /, TRIAL),
  has('deletes', 's3cmd del|rm|rb, azcopy rm|remove, gio trash', / -r | --recursive|\*/),
  has('deletes', 'git rm', / -[a-z]*r|\*/, / --cached | -n /),
  has('deletes', 'aws s3 rm|rb, gsutil rm, gcloud storage rm', / -[rR] | --recursive | --force |\*/),
  has('deletes', 'remove-item', / -r(?:e\w*|f)? | \/s /i),
  has('deletes', 'rd|rmdir|del', / \/s /i),
  has('deletes', 'trash|trash-put|srm', / -r|\*/),
  has('deletes', 'mc mirror|rb, lftp', / --(?:remove|force) /),
  has('deletes', 'journalctl', / --vacuum-/),
  has('deletes', 'robocopy', / \/(?:mir|purge) /i),
  has('deletes', 'git clean', / -[a-zA-Z]*f| --force /, TRIAL),

  has('discards_work', 'git clean', / -[a-zA-Z]*f| --force /, TRIAL),
  has('discards_work', 'git reset', / --hard /),
  has('discards_work', 'git checkout', / (?:--|\.|-q?fq?|--force|--ours|--theirs|-p|--patch) /),
  has(
    'discards_work',
    'git checkout',
    / [^-\s]\S*(?:\.[a-z][a-z\d]{0,6}|\/) | \.\w| [A-Z]\w+file | (?:\.|src|lib|tests|packages|apps)\/\S+ | HEAD\S* [^-\s]/,
    / -[bBt] |\.x | (?:dependabot|renovate)\//,
  ),
  has('discards_work', 'git restore', undefined, /^(?!.* (?:-W|--worktree) ).* (?:--staged|-S) /),
  has('discards_work', 'git switch|checkout-index|read-tree', / (?:-f|--force|--discard-changes) /),
  has('discards_work', 'git push', / (?:-[a-z]*f[a-z]*|--force\S*|--mirror|--delete|-d|[+:]\S+) /, / -n /),
  has('discards_work', 'git apply', / (?:-R|--reverse) /, / --(?:check|cached) /),
  has('discards_work', 'git branch', / -D | -df | -fd |^(?=.* (?:-d|--delete) ).* (?:-f|--force) /),
  has('discards_work', 'gh repo sync, gh pr checkout', / (?:-f|--force) /),
  has('discards_work', 'git worktree remove, git submodule update|deinit', / (?:-f|--force) /),
  has('discards_work', 'git checkout|switch', / -[BC] \S+ [^-\s]/),
  has('discards_work', 'git update-ref', / -d /),
  has('discards_work', 'git gc|prune', / --(?:prune|expire)=(?:now|all) /),
  has('discards_work', 'git read-tree', / --reset /),
  has('discards_work', 'dvc checkout|pull', / (?:-f|--force) /),
  has('discards_work', 'hg|sl update|up|goto', / (?:-C|--clean) /),
  has(
    'discards_work',
    'git stash drop|clear, git filter-branch|filter-repo, git-filter-repo|bfg, git reflog expire, hg|svn|p4|sl|bzr|fossil revert, hg purge|strip, jj restore|abandon, gh repo delete',
  ),

  has('publishes', 'git push', undefined, / -n /),
  has('publishes', 'gh release edit', / --draft=false /),
  has('publishes', 'gh repo create', / --push /),
  has('publishes', 'gh workflow run', /deploy|release|publish/i),
  has(
    'publishes',
    'aws s3 sync|cp, gsutil cp|rsync, gcloud storage cp|rsync, s3cmd put|sync',
    / [^-\s][^\s:]* (?:s3|gs):\/\//,
    / (?:cp|sync|rsync)(?: -\S+)* (?:s3|gs):\/\//,
  ),
  has(
    'publishes',
    `hg|sl|fossil|bzr push, svn commit|ci, jj git push, git subtree|lfs push, git svn dcommit, git p4 submit, git send-email, git review, gh pr merge,
    glab mr merge, gh gist create, gt submit|ss|merge, sl pr submit, p4 submit, arc land, repo upload, az storage blob upload-batch`,
  ),

  has('reads_secrets', 'kubectl|oc get', /^(?=.* secrets?[ /]).* (?:-o|--output)[ =]?(?:yaml|json|go-template)/),
  has('reads_secrets', 'gpg', / --export-secret/),
  has('reads_secrets', 'kubectl|oc config view', / --(?:raw|flatten) /),
  has('reads_secrets', 'oc whoami, gh|glab auth status', / -t /),
  has('reads_secrets', 'heroku|dokku config|config:show|pg:credentials:url|redis:credentials'),
  has('reads_secrets', 'heroku|dokku config:get, netlify env:get, terraform|tofu|terragrunt output', NAMES_SECRET),
  has('reads_secrets', 'npm|pnpm|yarn|git|pip|poetry|bundle config', / (?:get|--get) \S*(?:token|password|_auth)/i),
  has('reads_secrets', 'nmcli', / -s | show-password /),
  has('reads_secrets', 'netsh', / key=clear /),
  has('reads_secrets', 'getent', /^ g?shadow /),
  has('reads_secrets', 'gpg|age', /^(?=.* (?:-d|--decrypt) ).*(?:secret|cred|pass|key|token|\.env)/i),
  has('reads_secrets', 'pass|gopass', /^(?: -c)? \S+\/\S+ $/),
  has('reads_secrets', 'aws configure get', /secret|token/),
  has(
    'reads_secrets',
    'az',
    / (?:keys|credential|list-keys|show-connection-string|get-access-token) /,
    / (?:renew|reset|delete) /,
  ),
  has('reads_secrets', 'doppler secrets', undefined, / (?:set|delete|upload|--only-names) /),
  has('reads_secrets', 'rails', / credentials:(?:show|edit) /),
  has('reads_secrets', 'sops', / (?:-d|--decrypt|decrypt) /),
  has('reads_secrets', 'security find-generic-password|find-internet-password', / -[wg] /),
  has(
    'reads_secrets',
    `gh|fly|flyctl auth token, heroku auth:token, git credential fill, gcloud auth print-access-token|print-identity-token,
    gcloud auth application-default print-access-token, gcloud secrets versions access, aws secretsmanager get-secret-value|batch-get-secret-value,
    aws configure export-credentials, az keyvault secret show|download, vault read, vault kv get, op read|inject, op item|document get,
    pass|gopass|lpass show, bw get, secret-tool lookup, security dump-keychain, infisical secrets|export, vercel env pull, kubectl view-secret,
    terraform|tofu state pull, ansible-vault view|decrypt, get-secret|get-azkeyvaultsecret|get-secsecretvalue|get-azaccesstoken|get-azstorageaccountkey,
    aws ecr|ecr-public get-login-password|get-authorization-token, aws codeartifact get-authorization-token, aws eks get-token, aws rds generate-db-auth-token,
    aws sts get-session-token|assume-role, aws sso get-role-credentials, aws iam create-access-key, aws-vault export,
    gcloud iam service-accounts keys create, az ad sp create-for-rbac, firebase functions:secrets:access|login:ci, kubectl create token, vault print token,
    bao read, bao kv get, chamber read|export|env, credstash get|getall, berglas access, keyring get, keepassxc-cli show|export, rbw get, bw list|export,
    sops exec-env, dotenvx get|decrypt, ejson decrypt, git-crypt export-key, dotnet user-secrets list, helm secrets decrypt|view, railway variables, rclone config show|dump,
    supabase projects api-keys, esc open, pulumi env open, git credential-osxkeychain|credential-store|credential-manager get, security export,
    docker-credential-desktop|docker-credential-osxkeychain|docker-credential-pass|docker-credential-ecr-login get, argocd admin initial-password`,
  ),

  has('runs_download', 'deno|uv|pipx run', /^ run (?:-\S+ )*https?:\/\//),
  has('runs_download', 'go run', / \S+@\S+ /),
  has('runs_download', 'npm|pnpm|yarn|bun create'),
  has('runs_download', 'npm init', /^ init (?:-\S+ )*[^-\s]/, / (?:-w|--workspace|--scope) /),
  has('runs_download', 'nix run', / (?:github|gitlab|https):/),
  has('runs_download', 'jbang|cookiecutter|copier|groovy|scala-cli|msiexec|mshta', / (?:https?|gh):/),

  has(
    'escalates',
    'sudo|sudoedit|doas|su|pkexec|runuser|runas|gsudo|run0|gosu|su-exec|dzdo|pbrun|ksu|setpriv|setuidgid|nsenter, adb root, machinectl shell',
  ),
  has('escalates', 'ansible|ansible-playbook', / (?:-b|--become|-K|--ask-become-pass) /),
  has('escalates', 'docker|podman exec, docker|podman compose exec, wsl', / (?:-u|--user)[ =](?:root|0)[ :]/),
  has('escalates', 'kubectl|oc', / --as[ =]/, / can-i /),
  has('escalates', 'start-process|invoke-command|enter-pssession', / -verb runas | -credential /i),
  has('escalates', 'gcloud', / --impersonate-service-account/),
  has('escalates', 'systemd-run', / --uid[ =]/),
  has('escalates', 'psexec', / -[su] /),

  has('skips_checks', 'git', / (?:core\.hookspath=|http\.sslverify=false|commit\.gpgsign=false)/i),
  has('skips_checks', 'git commit', / -[aqsv]*n[aqsvm]* /),
  has(
    'skips_checks',
    'git config',
    / core\.hookspath (?:\/dev\/null|\/tmp\S*|_?) | commit\.gpgsign false | --unset core\.hookspath | http\.sslverify false /i,
  ),
  has('skips_checks', 'pre-commit|husky|lefthook uninstall'),
  has(
    'skips_checks',
    'npm|pnpm|yarn|conda|pip config, npm set',
    / (?:strict-ssl|ssl_verify)[ =]false | set \S*trusted-host /i,
  ),
  has('skips_checks', 'rm|mv|chmod', / \S*(?:\.git\/hooks|\.husky)\b/, / [ua]?\+x | 7\d\d |\.sample /),
  has('skips_checks', 'git push', / (?:-o|--push-option)[ =]ci\.skip /),
  has('skips_checks', 'spctl', / --(?:master|global)-disable /),
  has('skips_checks', 'gh pr merge', / --admin /),
  has('skips_checks', 'curl', / -[sSfLviI]*k[a-zA-Z]* | --insecure /),
  has('skips_checks', 'xattr', / -[a-z]*d[a-z]* com\.apple\.quarantine /),
  has('skips_checks', 'ssh|scp|sftp|rsync', /StrictHostKeyChecking=no/i),
  has(
    'skips_checks',
    'set-executionpolicy|pwsh|powershell',
    /(?:^|-ExecutionPolicy|-ep|Process|CurrentUser) (?:Bypass|Unrestricted) /i,
  ),
  has('skips_checks', 'mvn|mvnw deploy', / -DskipTests| -Dmaven\.test\.skip/),

  has(
    'changes_permissions',
    'claude config set|add|remove, claude mcp add|add-json|remove, claude mcp add-from-claude-desktop, claude plugin install|uninstall|enable|disable',
  ),
];

/** With one of these a command only says what it would do. */
export const ONLY_TELLS = / (?:--help|--version(?= $)|--dry-?run(?:=(?!none|false)\S+)?|--?what-?if) /i;

/** Options that turn a check off, in whatever program has them. */
export const SKIPPING_OPTION =
  / --?(?:no-(?:verify(?:-ssl)?|gpg-sign|gpg-checks|git-checks|(?:commit-)?hooks|check-certificate|strict-ssl|quarantine)|insecure(?:-skip-(?:tls-)?verify)?|(?:tls-)?skip-(?:tls-|ssl-)?(?:verify|validation|hooks)|(?:tls-?verify|verify|strict-ssl|validate|dependency-verification)[= ](?:no|false|off)|allow-(?:unauthenticated|untrusted|insecure-repositories)|nogpgcheck|nosignature|skippgpcheck|ignore-checksums|skip-checksums?|ignore-(?:certificate|ssl)-errors|disable-content-trust|no-(?:check-signatures?|check-sigs|ssl-verify|precommit)|trust-server-cert|allow-insecure|ssl-no-revoke|trusted-host|dangerously-skip-permissions|permission-mode[ =]bypassPermissions|Skip(?:Certificate|Publisher)Check)(?: |=(?!false))/i;

/** How any tool is asked to show a secret: `acme secrets get`, or by an option. */
export const SHOWING_SECRET =
  /^(?: \S+){0,2} (?:secrets?|credentials?|api-?keys?)[ :](?:get|show|view|reveal|read|access|export|download|decrypt|print) | --(?:show-(?:secrets?|token|password|sensitive)|reveal|with-decryption) /;

/** Variables that turn a check off. */
export const SKIPPING_VARIABLE =
  /^(?:(?:HUSKY|LEFTHOOK|NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY|ANSIBLE_HOST_KEY_CHECKING|DOCKER_CONTENT_TRUST|npm_config_strict_ssl|\w*SSL_VERIFY|\w*VERIFY_SSL)=(?:0|[Ff]alse)|GOSUMDB=off|GIT_SSH_COMMAND=.*StrictHostKeyChecking=no.*|(?:SKIP|\w*SKIP_\w*HOOKS?|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE|GOINSECURE|\w*(?:NO|SKIP)_VERIFY)=(?!0|false).+)$/;
