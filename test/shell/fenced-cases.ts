import { readLine } from '../../src/permissions/bash/read-line.ts';
import { rulesFor } from '../../src/permissions/proposals/rules-for.ts';
import { settingsOf } from '../../src/permissions/proposals/settings-of.ts';

/** An everyday command, and what may follow it to destroy work or run other code. */
const CASES = {
  'git checkout -b topic': ['-f', '-qf', '--force', '--forc', '"-f"', "-'f'"],
  'git switch -c topic': ['--discard-changes', '-f'],
  'git commit -m "Add a cart"': ['--amend', '--amen', '--no-verify', '-n'],
  'gh pr view 7 --comments --json title': ['-R example.com/a/b', '--jq env', '-cq env', '--web'],
  'gh pr checks --watch': ['https://example.com/a/b/pull/7', '--repo=example.com/a/b', '-w'],
  'gh run view 7 --log-failed': ['-vq env'],
  'npm test': [
    ...[
      '--node-options=--import=./a.mjs',
      '--node-o=-r',
      '-node-options=x',
      '"--node-options=x"',
      '--no\\de-options=x',
    ],
    ...['--script-shell ./a', '--prefix other', '-C other', '--userconfig a', '--globalconfig a'],
  ],
  'npm run lint -- src/home-screen.ts': ['--script-shell=./a', '--config a.js', '--plugin a'],
  'pnpm test cart': ['--import ./a.mjs', '--config.script-shell=./a'],
  'yarn test cart': ['--globalSetup=./a.js'],
  'bun test cart': ['--preload ./a.ts'],
  'npx jest cart -t total': ['--setupFiles ./a.js', '--testEnvironment=./a.js', '--clearCache --cacheDirectory=src'],
  'npx vitest run --reporter=verbose': ['--config a.ts', '--coverage.reportsDirectory=src'],
  'mocha test': ['--require ./a.js', '-r a', '--reporter ./a.js'],
  'eslint src --fix': ['--rulesdir a', '-c a.js', '-o src/a.js', '-f ./a.js'],
  'prettier --check src': ['--plugin ./a.js'],
  'npx playwright test cart': ['--output src'],
  'npx tsc --noEmit': ['--outFile src/a.ts', '--build --clean'],
  'biome check src': ['--write --unsafe'],
  'pytest tests -x -k cart': ['--basetemp=src', '-p a', '-o addopts=-pa', '-c a.ini', '--junitxml=a.py'],
  'python3 -m pytest -q': ['--basetemp src'],
  'uv run pytest -v': ['-p a'],
  'mypy src --strict': ['--python-executable ./a', '--config-file a', '--install-types'],
  'pyright src': ['--pythonpath ./a'],
  'flake8 src': ['--append-config a', '--output-file a.py'],
  'ruff check src --fix': ['-o a.py', '--unsafe-fixes'],
  'bundle exec rspec spec': ['-r ./a', '--out a.rb'],
  'rubocop app': ['--require ./a'],
  'phpunit tests': ['--bootstrap a.php', '-d auto_prepend_file=a.php'],
  'go test ./... -run Cart -count=1': ['-exec ./a', '--exec=./a', '-toolexec ./a', '-coverprofile=a.go'],
  'go build ./...': ['-ldflags=-extld=./a', '-overlay a.json'],
  'go vet ./...': ['-vettool=./a'],
  'gofmt -l .': ["-r 'a->b' -w"],
  'golangci-lint run': ['-c a.yml'],
  'cargo test cart': ['--config target.x.runner=a', '--manifest-path a/Cargo.toml'],
  'cargo clippy': ['--fix --allow-dirty', '-- -C linker=./a'],
  'rustfmt src/a.rs': ['--print-config default src/b.rs'],
};

/** The widest rule for each everyday command with its fences, and what must become of each command under them. */
export function fencedCases() {
  const widest = (command) =>
    rulesFor(readLine(command).needs[0]).rules.find(({ isFamily, danger }) => isFamily && !danger);
  const outcomes = Object.entries(CASES).flatMap(([command, options]) => [
    [command, 'allow'],
    [`timeout 60 ${command} ${options[0]} 2>&1 | tail`, 'prompt'],
    ...options.map((option) => [`${command} ${option}`, 'prompt']),
  ]);
  return { ...settingsOf(Object.keys(CASES).map(widest)), outcomes: Object.fromEntries(outcomes) };
}
