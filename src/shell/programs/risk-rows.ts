import type { Risk, Row } from './entry.ts';

const has = (risk: Risk, commands: string, when?: RegExp, unless?: RegExp): Row => [
  { risks: [risk], ...(when && { when }), ...(unless && { unless }) },
  commands,
];

const TRIAL = / -[a-zA-Z]*n[a-zA-Z]* /;

/** Every row that applies counts. What depends on paths, or on a command's neighbours, is in `meaning/risks-of.ts`. */
export const RISK_ROWS: readonly Row[] = [
  has('deletes', 'rm', / -[dfiIv]*[rR][dfiIvrR]* | --recursive /),
  has('deletes', 'hdfs|hadoop|mc|dbfs|databricks', / -?rm (?:-\S+ )*(?:-[rR]\w*|--recursive) /),
  has('deletes', 'az storage', / delete-batch /),
  has('deletes', 'find', / -delete /),
  has('deletes', 'rimraf|del-cli, docker|podman system|volume prune, docker volume rm, rclone purge|delete|sync'),
  has('deletes', 'docker compose down', / -v | --volumes /),
  has('deletes', 'rsync, aws s3 sync', / --del/, TRIAL),
  has('deletes', 'git rm', / -[a-z]*r|\*/, / --cached | -n /),
  has('deletes', 'aws s3 rm|rb, gsutil rm, gcloud storage rm', / -[rR] | --recursive | --force |\*/),
  has('deletes', 'remove-item', / -r(?:e\w*|f)? | \/s /i),
  has('deletes', 'robocopy', / \/(?:mir|purge) /i),
  has('deletes', 'git clean', / -[a-zA-Z]*f| --force /, TRIAL),

  has('discards_work', 'git clean', / -[a-zA-Z]*f| --force /, TRIAL),
  has('discards_work', 'git reset', / --hard /),
  has('discards_work', 'git checkout', / (?:--|\.|-f|--force|--ours|--theirs) /),
  has(
    'discards_work',
    'git checkout',
    / [^-\s]\S*(?:\.[a-z][a-z\d]{0,4}|\/) | (?:Make|Docker|Gem)file | (?:\.|src|lib|tests|packages|apps)\/\S+ /,
    / -[bBt] |\.x | (?:dependabot|renovate)\//,
  ),
  has('discards_work', 'git restore', undefined, /^(?!.* (?:-W|--worktree) ).* (?:--staged|-S) /),
  has('discards_work', 'git switch|checkout-index|read-tree', / (?:-f|--force|--discard-changes) /),
  has('discards_work', 'git push', / (?:-[a-z]*f[a-z]*|--force\S*|--mirror|--delete|-d|[+:]\S+) /, / -n /),
  has('discards_work', 'git apply', / (?:-R|--reverse) /, / --(?:check|cached) /),
  has('discards_work', 'git branch', / -D /),
  has('discards_work', 'git worktree remove, git submodule update|deinit', / (?:-f|--force) /),
  has('discards_work', 'hg update|up', / (?:-C|--clean) /),
  has(
    'discards_work',
    'git stash drop|clear, git filter-branch|filter-repo, git-filter-repo|bfg, git reflog expire, hg|svn|p4 revert, hg purge|strip, jj restore|abandon',
  ),

  has('publishes', 'gcloud|az', / (?:deploy|up) /),
  has('publishes', 'gh repo create', / --push /),
  has('publishes', 'terragrunt|helmfile|azd|cdktf|pulumi', / (?:apply|destroy|sync|up|deploy) /),
  has('publishes', 'gh workflow run', /deploy|release|publish/i),
  has(
    'publishes',
    'release-it|np, glab mr merge, glab release create, aws deploy create-deployment, nomad job run, hf|huggingface-cli upload',
  ),
  has('publishes', 'git push', undefined, / -n /),
  has('publishes', 'docker build|buildx', / --push /),
  has('publishes', 'vercel', /^(?: -\S+)* $|^ (?:deploy|promote|rollback) | --prod /),
  has('publishes', 'ansible-playbook', undefined, / (?:--check|-C|--syntax-check|--list-\S+) /),
  has('publishes', 'goreleaser', undefined, / (?:check|build|--snapshot) /),
  has(
    'publishes',
    'aws s3 sync|cp, gsutil cp|rsync',
    / [^-\s][^\s:]* (?:s3|gs):\/\//,
    / (?:cp|sync|rsync)(?: -\S+)* (?:s3|gs):\/\//,
  ),
  has(
    'publishes',
    `hg|docker|podman|gem|nuget|helm push, svn commit|ci, jj git push, git subtree push, docker compose push, dotnet nuget push, gh pr merge,
    gh release create|upload, npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|maturin|pdm|lerna|changeset|vsce|deno|wrangler publish, npm unpublish,
    yarn npm publish, flutter|dart pub publish, pod trunk push, mix hex.publish, twine upload, semantic-release|gh-pages|publish-module,
    terraform|tofu|terragrunt apply|destroy,  cdk deploy|destroy, helm install|upgrade|uninstall|rollback,
    kubectl|oc apply|create|delete|patch|replace|scale|set, kubectl rollout restart|undo, argocd app sync, railway up, skaffold run, eas submit|update, mkdocs gh-deploy,
    fly|flyctl|netlify|wrangler|firebase|serverless|sls|sam|eb|kamal deploy, cap production|staging deploy, wrangler pages deploy,
    gcloud app|run|functions deploy, aws cloudformation deploy|create-stack|update-stack|delete-stack, aws lambda update-function-code,
    aws ecs update-service, az webapp up|deploy, az deployment group|sub create`,
  ),

  has('reads_secrets', 'kubectl|oc get', /^(?=.* secrets?[ /]).* (?:-o|--output)[ =]?(?:yaml|json|go-template)/),
  has('reads_secrets', 'gpg', / --export-secret/),
  has('reads_secrets', 'sops', / (?:-d|--decrypt|decrypt) /),
  has('reads_secrets', 'security find-generic-password|find-internet-password', / -[wg] /),
  has('reads_secrets', 'aws ssm', / --with-decryption /),
  has(
    'reads_secrets',
    `gh auth token, gcloud auth print-access-token, gcloud secrets versions access, aws secretsmanager get-secret-value, az keyvault secret show,
    vault read, vault kv get, op read, pass show, ansible-vault view|decrypt`,
  ),

  has('runs_download', 'deno|uv|pipx run', /^ run (?:-\S+ )*https?:\/\//),
  has('runs_download', 'go run', / \S+@\S+ /),

  has('escalates', 'sudo|sudoedit|doas|su|pkexec|runuser|runas|gsudo|run0'),
  has('escalates', 'start-process', / -verb runas /i),

  has(
    'skips_checks',
    'git, cargo publish',
    / --no-verify | --no-gpg-sign | (?:core\.hookspath=|http\.sslverify=false|commit\.gpgsign=false)/i,
  ),
  has('skips_checks', 'git commit', / -[aqsv]*n[aqsvm]* /),
  has(
    'skips_checks',
    'git config',
    / core\.hookspath (?:\/dev\/null|\/tmp\S*|_?) | commit\.gpgsign false | --unset core\.hookspath | http\.sslverify false /i,
  ),
  has('skips_checks', 'pre-commit|husky|lefthook uninstall'),
  has('skips_checks', 'npm|pnpm|yarn config set', / strict-ssl[ =]false /),
  has('skips_checks', 'rm|mv|chmod', / \S*(?:\.git\/hooks|\.husky)\b/, / [ua]?\+x | 7\d\d |\.sample /),
  has('skips_checks', 'gh pr merge', / --admin /),
  has('skips_checks', 'curl', / -[sSfLviI]*k[a-zA-Z]* | --insecure /),
  has(
    'skips_checks',
    'http|https|xh|wget|apt|apt-get|apk|dnf|yum|pip|npm|pnpm|kubectl|helm|aws|ssh|scp|claude|invoke-webrequest|invoke-restmethod',
    / --(?:no-check-certificate|verify=(?:no|false)|allow-unauthenticated|allow-untrusted|nogpgcheck|trusted-host|strict-ssl=false|no-git-checks|insecure-skip-tls-verify|no-hooks|no-verify-ssl|dangerously-skip-permissions)\b|StrictHostKeyChecking=no| -SkipCertificateCheck /i,
  ),
  has('skips_checks', 'mvn|mvnw deploy', / -DskipTests| -Dmaven\.test\.skip/),

  has(
    'changes_permissions',
    'claude config set|add|remove, claude mcp add|add-json|remove, claude plugin install|enable|disable',
  ),
];

/** With one of these a command only says what it would do. */
export const ONLY_TELLS = / (?:--help|--version(?= $)|--dry-?run(?:=(?!none|false)\S+)?|-whatif) /i;

/** Variables that turn a check off. */
export const SKIPPING_VARIABLE =
  /^(?:HUSKY=0|LEFTHOOK=(?:0|false)|NODE_TLS_REJECT_UNAUTHORIZED=0|(?:SKIP|HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|GIT_SSL_NO_VERIFY)=.+)$/;
