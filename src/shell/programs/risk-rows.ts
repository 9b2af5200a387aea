import type { Risk, Row } from './entry.ts';

const has = (risk: Risk, commands: string, when?: RegExp, unless?: RegExp): Row => [
  { risks: [risk], ...(when && { when }), ...(unless && { unless }) },
  commands,
];

const TRIAL = / -[a-zA-Z]*n[a-zA-Z]* /;
const CLOUD_LOOK = / (?:list|describe|show) /;

/** Every row that applies counts. What depends on paths, or on a command's neighbours, is in `meaning/risks-of.ts`. */
export const RISK_ROWS: readonly Row[] = [
  has('deletes', 'rm', / -[dfiIv]*[rR][dfiIvrR]* | --recursive /),
  has('deletes', 'hdfs|hadoop|mc|dbfs|databricks', / -?rm (?:-\S+ )*(?:-[rR]\w*|--recursive) /),
  has('deletes', 'az storage', / delete-batch /),
  has('deletes', 'find', / -delete /),
  has(
    'deletes',
    `rimraf|del-cli|premove|mkfs|wipefs, docker|podman system|volume|image|builder|buildx prune, docker|podman volume rm|remove,
    podman system reset, rclone purge|delete|sync, hg purge`,
  ),
  has('deletes', 'docker|podman compose down', / -v | --volumes /),
  has('deletes', 'rsync, aws s3 sync, gcloud storage rsync', / --del/, TRIAL),
  has('deletes', 'gsutil rsync', / -[a-z]*d[a-z]* /, TRIAL),
  has('deletes', 's3cmd del|rm|rb, azcopy rm|remove, gio trash', / -r | --recursive|\*/),
  has('deletes', 'git rm', / -[a-z]*r|\*/, / --cached | -n /),
  has('deletes', 'aws s3 rm|rb, gsutil rm, gcloud storage rm', / -[rR] | --recursive | --force |\*/),
  has('deletes', 'remove-item', / -r(?:e\w*|f)? | \/s /i),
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
  has('discards_work', 'hg update|up', / (?:-C|--clean) /),
  has(
    'discards_work',
    'git stash drop|clear, git filter-branch|filter-repo, git-filter-repo|bfg, git reflog expire, hg|svn|p4|sl revert, hg purge|strip, jj restore|abandon, gh repo delete',
  ),

  has('publishes', 'gcloud|az', / (?:deploy|up|config-zip|update-traffic) |^ (?:builds submit|acr build) /, CLOUD_LOOK),
  has('publishes', 'nixos-rebuild', / --target-host /),
  has('publishes', 'gh release edit', / --draft=false /),
  has('publishes', 'flux reconcile, mvn|mvnw|gradle|gradlew jib|jib:build'),
  has('publishes', 'gh repo create', / --push /),
  has('publishes', 'terragrunt|helmfile|azd|cdktf|pulumi', / (?:apply|destroy|sync|up|deploy) /),
  has('publishes', 'gh workflow run', /deploy|release|publish/i),
  has(
    'publishes',
    `release-it|np|surge, glab mr merge, glab release create, aws deploy create-deployment, nomad job run, nomad run, hf|huggingface-cli upload,
    gh gist create, gt submit|ss, p4 submit, git svn dcommit, git lfs push, git send-email, docker|podman image|manifest push, docker stack deploy,
    docker service create|update, skopeo|crane copy|cp, ko build|apply, kubectl argo rollouts promote, sam sync, heroku rollback|releases:rollback,
    wrangler rollback, wrangler versions upload, kamal setup|redeploy|rollback, aws cloudformation execute-change-set, aws amplify start-deployment,
    aws apigateway create-deployment, aws elasticbeanstalk update-environment, aws lambda create-function|publish-version|publish-layer-version,
    conan|anaconda|cabal|luarocks|pypi upload`,
  ),
  has('publishes', 'git push', undefined, / -n /),
  has('publishes', 'docker build|buildx, docker compose build', / --push /),
  has(
    'publishes',
    'vercel',
    /^(?: -\S+)* $|^ (?:deploy|redeploy|promote|rollback) | --prod /,
    /^ (?:build|ls|list|logs) /,
  ),
  has('publishes', 'ansible-playbook', undefined, / (?:--check|-C|--syntax-check|--list-\S+) /),
  has('publishes', 'goreleaser', undefined, / (?:check|build|--snapshot) /),
  has(
    'publishes',
    'aws s3 sync|cp, gsutil cp|rsync, gcloud storage cp|rsync',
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
  has('reads_secrets', 'kubectl|oc config view', / --(?:raw|flatten) /),
  has('reads_secrets', 'pulumi|gh|glab|oc', / --show-(?:secrets|token) /),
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
  has('reads_secrets', 'aws ssm', / --with-decryption /),
  has(
    'reads_secrets',
    `gh|fly|flyctl auth token, heroku auth:token, git credential fill, gcloud auth print-access-token|print-identity-token,
    gcloud auth application-default print-access-token, gcloud secrets versions access, aws secretsmanager get-secret-value|batch-get-secret-value,
    aws configure export-credentials, az keyvault secret show|download, vault read, vault kv get, op read|inject, op item|document get,
    pass|gopass|lpass show, bw get, secret-tool lookup, security dump-keychain, infisical secrets|export, vercel env pull, kubectl view-secret,
    terraform|tofu state pull, ansible-vault view|decrypt, get-secret|get-azkeyvaultsecret`,
  ),

  has('runs_download', 'deno|uv|pipx run', /^ run (?:-\S+ )*https?:\/\//),
  has('runs_download', 'go run', / \S+@\S+ /),
  has('runs_download', 'npm|pnpm|yarn|bun create'),
  has('runs_download', 'npm init', /^ init (?:-\S+ )*[^-\s]/, / (?:-w|--workspace|--scope) /),
  has('runs_download', 'nix run', / (?:github|gitlab|https):/),

  has('escalates', 'sudo|sudoedit|doas|su|pkexec|runuser|runas|gsudo|run0|gosu|su-exec|dzdo|pbrun'),
  has('escalates', 'ansible|ansible-playbook', / (?:-b|--become|-K|--ask-become-pass) /),
  has('escalates', 'docker|podman exec, docker|podman compose exec, wsl', / (?:-u|--user)[ =](?:root|0)[ :]/),
  has('escalates', 'kubectl|oc', / --as[ =]/, / can-i /),
  has('escalates', 'start-process', / -verb runas /i),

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
  / --?(?:no-(?:verify(?:-ssl)?|gpg-sign|gpg-checks|git-checks|(?:commit-)?hooks|check-certificate|strict-ssl|quarantine)|insecure(?:-skip-(?:tls-)?verify)?|(?:tls-)?skip-(?:tls-|ssl-)?(?:verify|validation|hooks)|(?:tls-?verify|verify|strict-ssl|validate)=(?:no|false)|allow-(?:unauthenticated|untrusted|insecure-repositories)|nogpgcheck|nosignature|skippgpcheck|ignore-checksums|trusted-host|dangerously-skip-permissions|permission-mode[ =]bypassPermissions|Skip(?:Certificate|Publisher)Check)(?: |=(?!false))/i;

/** Variables that turn a check off. */
export const SKIPPING_VARIABLE =
  /^(?:(?:HUSKY|LEFTHOOK|NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY|ANSIBLE_HOST_KEY_CHECKING)=(?:0|[Ff]alse)|GOSUMDB=off|GIT_SSH_COMMAND=.*StrictHostKeyChecking=no.*|(?:SKIP|\w*SKIP_\w*HOOKS?|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE|GOINSECURE|\w*(?:NO|SKIP)_VERIFY)=(?!0|false).+)$/;
