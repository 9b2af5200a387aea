import type { Family, Row } from './entry.ts';

/** Of the JavaScript runners and linters, and so of a package script, which may be any of them. */
export const SCRIPT_OPTIONS = `--require -r --import --loader --experimental-loader --preload --config -c --setup --global
  --plugin --rulesdir --reporter*./ --out Directory`;
/** npm reads these anywhere before `--`, abbreviated, and after one dash or two. */
export const NPM_OPTIONS = '--nod -nod --scr -scr --prefi -prefi --userc -userc -globalc -C';

const tool = (fenced: string): Family => ({ fenced });
const runner = (fenced: string): Family => ({ fenced, runsRepositoryCode: true });

const FAMILIES: readonly [Family, string][] = [
  [
    {},
    `git add|status|rev-parse|ls-files|ls-tree|show-ref|check-ignore|merge-base, docker compose ps|logs,
    mkdir|touch|cd|ls|cat|head|tail|wc|grep|echo|pwd|true|sleep|cut|tr|diff|stat|which|du|df|basename|dirname|realpath,
    ruff format, black|isort|shellcheck`,
  ],
  [tool('-'), 'git checkout -b, git switch -c'],
  // Another host or repository is named with a slash. `--jq` reads the environment, also as `-q` after `-c` or `-v`.
  [tool('/ --jq -q --web -w -c -v'), 'gh pr view|checks|diff|status, gh issue view|status, gh run view|watch'],
  [tool('--output-file -o --unsafe-fixes'), 'ruff check'],
  [tool('-r *-cpuprofile'), 'gofmt'],
  [tool('--print-config'), 'rustfmt'],
  [tool('--out --declarationDir --tsBuildInfoFile --generate --clean'), 'tsc'],
  [tool('--unsafe --reporter-file --log-file'), 'biome check|lint|format|ci'],
  [{ runsRepositoryCode: true }, 'unittest'],
  [runner('--am --no-v -n'), 'git commit'],
  [
    runner('--basetemp -p -c --config-file -o --override-ini --pyargs --pdbcls --tx --junit --log-file --debug'),
    'pytest',
  ],
  [runner('--config --python-e --install --junit'), 'mypy'],
  [runner('--pythonpath --venvpath --createstub'), 'pyright'],
  [runner('--con --ap --ou'), 'flake8'],
  [runner(`${SCRIPT_OPTIONS} --runner --testRunner --env --testEnv --transform --resolver --preset`), 'jest'],
  [runner(`${SCRIPT_OPTIONS} --environment --root`), 'vitest'],
  [runner(`${SCRIPT_OPTIONS} -R --file --ui -u --node-option -n --package`), 'mocha'],
  [runner('--config -c --plugin --rulesdir --parser --format -f --output-file -o --cache-location'), 'eslint'],
  [runner('--config --plugin --cache-location'), 'prettier'],
  [runner('--config -c --reporter*./ --output'), 'playwright test'],
  [runner('--req -r -I --opt -O --out -o'), 'rspec'],
  [runner('--req -r --plug --con -c --out -o'), 'rubocop'],
  [runner('--boot --conf -c -d --ext --log --coverage-'), 'phpunit'],
  [
    runner(
      '*-exec *-toolexec *-vettool *-ldflags *-gccgoflags *-overlay *-modfile -o -C -*profile= *-coverprofile -trace',
    ),
    'go test|build|vet',
  ],
  [{ runsRepositoryCode: true }, 'go fmt'],
  [runner('--config -c --out*path --cpu --mem --trace'), 'golangci-lint run'],
  [
    runner('--config -Z -C --manifest-path --target-dir --logfile --allow-dirty --allow-staged --allow-no-vcs'),
    'cargo test|build|check|clippy|fmt|bench',
  ],
  [
    { danger: 'execution', runsRepositoryCode: true },
    `make|just|task|rake|gradle|gradlew|mvn|mvnw|cmake|ninja|tox|nox|nx|turbo|sbt|xcodebuild|pre-commit,
    go run|generate, cargo|dotnet run, npm|pnpm|yarn|bun install|i|ci, uv sync, poetry|bundle install, docker build,
    git merge|cherry-pick, ctest|pylint|stylelint, cargo nextest, dotnet|swift|bazel test|build, mix test|compile|format,
    flutter|dart test|analyze, vite|next build`,
  ],
  [
    { danger: 'execution', barsExact: true },
    `bash|sh|zsh|fish|dash|ksh|pwsh|powershell|cmd|python|node|deno|tsx|ts-node|ruby|perl|php|lua|java|Rscript|osascript,
    sudo|doas|su|env|xargs|parallel|eval|exec|source|export|claude|open|xdg-open|crontab|systemctl|launchctl|vim|less,
    psql|mysql|sqlite3|mongosh|redis-cli|duckdb|uvx|pipx|brew|apt|apt-get|gem, pip install, npm exec, pnpm|yarn add|dlx,
    docker|podman run|exec, docker compose run|exec, kubectl exec|run, git config|rebase|bisect|submodule|-c|-C`,
  ],
  [{ danger: 'execution' }, 'awk|gawk|sed|find|sort|rg|fd|tar'],
  [
    { danger: 'deletion', barsExact: true },
    `rm|rmdir|unlink|shred|truncate|dd|mv|tee|ln|chown|kill|pkill|killall|dropdb|dropuser|patch|reboot|shutdown|halt|poweroff,
    git reset|clean|rm|restore|checkout|branch|apply, git stash drop|clear, docker rm|rmi|kill|stop|system|volume,
    docker compose down|rm, kubectl delete|drain|cordon|taint, terraform destroy, helm uninstall`,
  ],
  [{ danger: 'deletion' }, 'cp|chmod, git stash|switch'],
  [
    { danger: 'publishing', barsExact: true },
    `git push|tag, npm|pnpm|yarn|bun|cargo|poetry|uv publish|unpublish|version, twine|vercel|netlify|flyctl|heroku|wrangler,
    docker push, gh pr|issue|release|repo|workflow|run|secret|gist, kubectl apply|patch|scale|rollout|edit|create,
    terraform apply, helm install|upgrade`,
  ],
  [
    { danger: 'network', barsExact: true },
    'curl|wget|http|ssh|scp|sftp|rsync|nc|ncat|socat|telnet|ftp|aws|gcloud|gsutil|az, gh api|auth, git clone|remote',
  ],
  [
    { danger: 'network' },
    `git fetch|pull|ls-remote, gh pr|issue|run list, kubectl get|describe|logs,
    terraform plan, npm view|outdated|audit, ping|dig|nslookup`,
  ],
];

/** What advice may propose. These are found by a command's first words as typed, because a rule is matched so. */
export const FAMILY_ROWS = FAMILIES.map(([family, commands]): Row => [{ family }, commands]);
