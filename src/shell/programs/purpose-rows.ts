import type { Purpose, Row } from './entry.ts';

const is = (purpose: Purpose, commands: string, when?: RegExp): Row => [{ purpose, ...(when && { when }) }, commands];

const NODE = 'npm|pnpm|yarn|bun';
const SYSTEM = 'apt|apt-get|apk|brew|dnf|yum|zypper|port|snap|choco|winget|scoop';
const LANGUAGE =
  'pip|pipx|pipenv|poetry|pdm|conda|mamba|micromamba|gem|bundle|composer|pod|nuget|cpanm|luarocks|opam|vcpkg|conan';

/** The row with the most words decides, and of those the first that applies. */
export const PURPOSE_ROWS: readonly Row[] = [
  is('edit', 'sed|perl', / -[a-zA-Z0]*i\S* | --in-place/),
  is('edit', 'yq|awk|gawk', / -i | --inplace /),
  is('edit', 'find', / -delete /),
  is('read', 'tar', /^ -?[a-z]*t[a-z]* | --list /),
  is('read', 'unzip', / -[lpt] /),
  is('lint', 'tsc|vue-tsc', / --noEmit /i),
  is('lint', 'node|ruby', /^ (?:--check|-c) /),
  is('lint', 'bash|sh', /^ -n /),
  is('lint', 'php', /^ -l /),
  is('test', 'node|tsx', / --test /),
  is('test', 'xcodebuild', / test(?:-without-building)? /),
  is('install', 'pacman', / -[SRU]/),
  is('install', 'dpkg|rpm', / -[iU]/),
  is('install', 'yarn|bundle', /^(?: -\S+)* $/),
  is('network', 'gcloud|az', / (?:list|describe|show) /),
  is('network', 'rsync', / \S+:/),
  is(
    'test',
    `pytest|py.test|unittest|doctest|nose2|tox|nox|jest|vitest|mocha|ava|tap|jasmine|karma|cypress|playwright|wdio|rspec|cucumber|behave,
    phpunit|pest|behat|ctest|bats|gotestsum|ginkgo|prove|busted|k6|locust|newman|molecule|coverage|invoke-pester,
    go|cargo|dotnet|swift|bazel|bazelisk|mix|flutter|dart|deno|zig|stack|cabal|ng|meson|forge|hatch|terraform|helm|dbt|dune test,
    cargo nextest|bench|tarpaulin|llvm-cov|insta, rebar3 eunit|ct, ${NODE} t, zig build test, dune runtest`,
  ),
  is(
    'build',
    `tsc|vue-tsc|webpack|rollup|esbuild|parcel|tsup|swc|babel|sass|gcc|g++|cc|c++|clang|clang++|rustc|javac|kotlinc|scalac|swiftc|ghc,
    make|gmake|cmake|ninja|meson|msbuild|xcodebuild|gradle|gradlew|mvn|mvnw|ant|sbt|bazel|bazelisk|configure|autoreconf|protoc|build,
    pdflatex|xelatex|latexmk|sphinx-build|pyinstaller|wasm-pack|maturin|hugo|nvcc|gfortran|mkdocs|scons|typst|doxygen,
    go|cargo|dotnet|swift|flutter|zig|stack|cabal|dune|nix|uv|poetry|hatch|pdm|gem|vite|next|nuxt|astro|ng|jekyll|packer|sam|forge build,
    docker|podman build|buildx, docker|podman compose build, go|prisma|buf generate, cargo doc|check, mix|dart|deno compile,
    dotnet publish|pack|clean, cargo|go|flutter clean, ${NODE} pack, helm package|template, cdk synth, mix release, quarto render, pandoc`,
  ),
  is(
    'lint',
    `eslint|prettier|biome|oxlint|stylelint|standard|xo|tslint|markdownlint|markdownlint-cli2|knip|svelte-check|commitlint|lint-staged,
    ruff|black|isort|flake8|pylint|mypy|pyright|basedpyright|ty|bandit|pycodestyle|pyflakes|yapf|autopep8|py_compile|codespell|pre-commit,
    gofmt|gofumpt|goimports|golangci-lint|staticcheck|govulncheck|rustfmt|rubocop|standardrb|brakeman|phpstan|psalm|phpcs|php-cs-fixer|pint,
    shellcheck|shfmt|hadolint|yamllint|actionlint|tflint|tfsec|checkov|ansible-lint|sqlfluff|semgrep|trivy|gitleaks|vale|pip-audit,
    clang-format|clang-tidy|cppcheck|ktlint|detekt|swiftlint|swiftformat|luacheck|stylua|hlint|invoke-scriptanalyzer,
    go vet|fmt, cargo clippy|fmt|audit|deny, dotnet|mix|dart format, mix credo|dialyzer, flutter|dart analyze, deno lint|fmt|check,
    terraform|tofu fmt|validate, zig fmt, helm|buf|next|ng lint, ${NODE} audit`,
  ),
  is(
    'install',
    `${NODE} install|i|ci|add|remove|rm|uninstall|update|up|upgrade|link|dedupe|rebuild|prune,
    ${SYSTEM}|${LANGUAGE} install|reinstall|add|remove|del|purge|autoremove|uninstall|update|upgrade|require|lock|sync|create|tap|restore,
    uv add|remove|sync|lock|venv, uv pip|tool|python install|uninstall|sync|compile, conda|mamba env create|update, venv|virtualenv|pip-compile|pip-sync,
    go get|install|mod, cargo add|install|remove|update|fetch, dotnet add|restore|tool, mix deps.get|deps.update, flutter|dart pub,
    swift package, playwright|pre-commit|cypress|deno|expo install, playwright install-deps, zypper in, terraform|tofu init, helm repo|dependency, docker|podman pull, docker compose pull,
    rustup|corepack|install-module|install-package, nvm|fnm|pyenv|rbenv|asdf|mise|sdk install`,
  ),
  is('other', `${NODE} config|cache|init|login|whoami|version`),
  is('vcs', 'git|gh|glab|hg|svn|jj|gt|p4|git-filter-repo|tig'),
  is(
    'read',
    `cat|bat|head|tail|less|more|nl|tac|wc|stat|file|strings|od|hexdump|xxd|base64|sha256sum|sha1sum|md5sum|shasum|diff|cmp|comm,
    readlink|realpath|ls|eza|exa|tree|find|fd|locate|du|df|grep|egrep|fgrep|zgrep|zcat|rg|ag|ack|ast-grep|which|whereis|where|pwd|cloc|tokei,
    sed|awk|gawk|jq|yq|json.tool|xmllint|cut|tr|sort|uniq|paste|column|pdftotext|objdump|otool|ldd|nm|readelf|journalctl|dmesg|history|man|dir|findstr,
    ps|pgrep|lsof|netstat|ss|top|free|printenv|env, systemctl status,
    ${NODE} ls|list|why|outdated|view|info, pip|brew|gem|conda|poetry|composer|apt list|show|freeze|info|search, uv pip list|show|freeze,
    go list|doc|env, cargo tree|metadata, docker|podman ps|images|logs|inspect|stats, docker compose ps|logs|config,
    kubectl|oc get|describe|logs|top|config, kubectl rollout status|history, helm list|status|get|history, terraform|tofu show|output, terraform state list|show,
    get-content|get-childitem|get-item|get-itemproperty|get-location|get-command|get-process|get-service|get-filehash|select-string|test-path,
    resolve-path|import-csv|compare-object`,
  ),
  is(
    'edit',
    `mkdir|touch|rm|rmdir|unlink|shred|trash|rimraf|del-cli|mv|cp|ln|rename|rsync|install|chmod|chown|chgrp|ffmpeg|magick|convert|tee|sponge|truncate|dd|patch|sd|dos2unix,
    tar|zip|unzip|gzip|gunzip|7z|vi|vim|nano|ed,
    set-content|add-content|clear-content|out-file|new-item|remove-item|copy-item|move-item|rename-item|expand-archive|compress-archive|robocopy|xcopy`,
  ),
  is(
    'run',
    `python|py|node|deno|tsx|ts-node|ruby|perl|php|lua|java|Rscript|julia|elixir|scala|swift|bash|sh|zsh|pwsh|powershell|start-process,
    nodemon|pm2|vite|next|nuxt|astro|expo|serve|http-server|uvicorn|gunicorn|flask|streamlit|celery|jupyter|http.server|alembic|prisma|knex|dbt,
    go|cargo|dotnet|flutter|dart|bazel|stack|cabal|zig|nix|act run, ${NODE} create, dotnet ef|watch, hugo|jekyll|mkdocs|ng|webpack serve|server, wrangler|vercel|netlify dev,
    docker|podman run|start|restart|exec, docker|podman compose up|run|start|restart|exec, kubectl exec|run, torchrun|spark-submit|sbatch|papermill|ollama|accelerate`,
  ),
  is(
    'deploy',
    `terraform|tofu|terragrunt|pulumi|cdk|ansible-playbook|vercel|kamal|cap|goreleaser|helmfile|azd|cdktf, nomad job, az deployment, kubectl|oc rollout|diff, helm diff`,
  ),
  is(
    'network',
    `curl|wget|http|https|xh|grpcurl|ssh|scp|sftp|ftp|nc|ncat|telnet|ping|dig|nslookup|host|traceroute|mtr|whois|nmap|rclone|s3cmd|azcopy|doctl|aws|gcloud|gsutil|az,
    heroku|fly|flyctl|vault|bq, vercel|netlify env|logs|ls,
    openssl s_client, kubectl port-forward, invoke-webrequest|invoke-restmethod|test-connection|test-netconnection|resolve-dnsname`,
  ),
];

/** Programs whose operands name a task of the repository's own, such as `test:unit`, with the purpose of one that says nothing. */
export const TASK_RUNNERS: ReadonlyMap<string, Purpose> = new Map([
  ...'make gmake gradle gradlew mvn mvnw sbt ant ninja lein'.split(' ').map((name) => [name, 'build'] as const),
  ...`npm pnpm yarn bun just task rake rails nx turbo lerna rush composer mix invoke mage gulp grunt fastlane manage.py artisan
    setup.py react-scripts mise hatch pdm`
    .split(/\s+/)
    .map((name) => [name, 'run'] as const),
]);

/** What the words in the name of a task or script say it is for. */
export const TASK_WORDS: readonly (readonly [Purpose, RegExp])[] = [
  ['deploy', /^(?:deploy|redeploy|publish|release|ship)$/],
  ['test', /^(?:tests?|specs?|e2e|unit|coverage|cov|verify|smoke|bench|jest|vitest|pytest|unittest|runtests)$/],
  [
    'lint',
    /^(?:lint|eslint|format|fmt|prettier|typecheck|types|tsc|mypy|vet|clippy|spotless|checkstyle|ktlint|detekt|rubocop|check)$/,
  ],
  [
    'build',
    /^(?:build|rebuild|compile|precompile|assemble|bundle|package|dist|sdist|bdist|jar|codegen|generate|clean)$/,
  ],
  ['install', /^(?:install|deps|bootstrap|setup)$/],
  ['run', /^(?:run|dev|start|serve|server|up|migrate|seed|watch|preview|exec)$/],
];
