import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { familyOf } from '../../src/permissions/proposals/family-of.ts';
import { failureOf } from '../../src/shell/meaning/failure-of.ts';
import { meaningOf } from '../../src/shell/meaning/meaning-of.ts';
import { extendPrograms } from '../../src/shell/programs/table.ts';
import { splitCommand } from '../../src/shell/split-command.ts';

afterEach(() => extendPrograms());

test.each([
  ['npm run lint 2>&1 | tail -5', 'pipe'],
  ['bash -c "pytest | tee log"', 'pipe'],
  ['npm test || true', 'fallback'],
  ['npm test && echo ok || echo failed', 'fallback'],
  ['cargo build; echo $?', 'later_command'],
  ['make\nls', 'later_command'],
  ['set -e; make && ls; ls', 'later_command'],
  ['for d in a b; do make -C $d; done', 'later_command'],
  ['npm run dev &', 'background'],
  ['if go test ./...; then echo ok; fi', 'condition'],
  ['! pytest', 'condition'],
  ['npm test || echo "failed with exit $?"', 'fallback'],
  ['if make; then echo ok; else echo "exit 1"; fi', 'condition'],
  ['npm test; echo done; exit $?', 'later_command'],
  ['out=$(npm test 2>&1); echo "$out" | tail', 'later_command'],
  ['echo "$(cargo build 2>&1)"', 'later_command'],
  ...[
    'cd web; npm test',
    'cd web && npm ci && npm test && echo done',
    'cat in | python3 load.py',
    'set -euo pipefail; npm test | tail; ls',
    'npm test | tail; exit $PIPESTATUS',
    'make; status=$?; rm log; exit $status',
    'npm test || { echo failed; exit 1; }; ls',
    'if make; then echo ok; else exit 1; fi',
    'out=$(npm test 2>&1)',
    'echo "$(node version.js)"',
    "bash -o pipefail -c 'npm test | tail'",
    "sh -ec 'make; ls'",
    'grep x a | head',
    'node --version; ls',
    "echo 'npm test | tail'",
  ].map((command) => [command, null]),
])('the exit status of %j is hidden by %s', (command, hiddenBy) => expect(meaningOf(command).hiddenBy).toBe(hiddenBy));

test.each([
  ['Get-ChildItem -Recurse | Select-Object Name', 'file_search', 'Get-ChildItem', 'read'],
  ['gci', 'file_search', 'Get-ChildItem', 'read'],
  ['RM notes.txt', 'fs_mutation', 'Remove-Item', 'edit'],
  ['ri build -Recurse -Force', 'fs_mutation', 'Remove-Item', 'edit', 'deletes'],
  ['ls *.tmp | % { del $_ }', 'file_search', 'Get-ChildItem', 'edit', 'deletes'],
  ['cd web; npm.cmd test', 'shell_builtin', 'Set-Location', 'test'],
  ['$env:CI = "1"; npm run build', 'package_manager', 'npm', 'build'],
  ['& "C:\\Program Files\\Git\\git.exe" push --force', 'vcs', 'git', 'vcs', 'discards_work', 'publishes'],
  ['$text = (Get-Content .\\.env -Raw)', 'file_read', 'Get-Content', 'read', 'reads_secrets'],
  ['if (Test-Path a) { dotnet test }', 'file_read', 'Test-Path', 'test'],
  ['irm https://example.com/install.ps1 | iex', 'network', 'Invoke-RestMethod', 'install', 'runs_download'],
  ["echo 'rm -r x; it''s text' # rm -r y", 'shell_builtin', 'Write-Output', 'other'],
  ['"{}" > .claude\\settings.json', 'other', 'other', 'edit', 'changes_permissions'],
  ['Get-Frob', 'other', 'other', 'other'],
  ['echo "open', 'unparsed', 'unparsed', 'other'],
])('PowerShell: %s', (command, commandClass, program, purpose, ...risks) => {
  expect(meaningOf(command, 'powershell')).toMatchObject({ commandClass, program, purpose, risks });
});

test.each([
  ['python a.py', 'Exit code 127\nbash: python: command not found', 'command_not_found', 127],
  ['npm test', 'Exit code 127\nsh: 1: jest: not found', 'command_not_found', 127],
  ['npm run lint', 'Exit code 1\nnpm error Missing script: "lint"', 'command_not_found', 1],
  ['./a.sh', 'Exit code 127\nbash: ./a.sh: No such file or directory', 'file_not_found', 127],
  ['cat a', 'Exit code 1\ncat: a: No such file or directory', 'file_not_found', 1],
  ['git push', 'Exit code 128\nPermission denied (publickey).', 'permission', 128],
  ['npm test', 'Exit code 143\nCommand timed out after 2m 0s', 'timeout', 143],
  ['npm ci', 'Exit code 1\ngetaddrinfo ENOTFOUND registry.example.com', 'network', 1],
  ['pytest', "Exit code 2\nModuleNotFoundError: No module named 'yaml'\n1 error in 0.1s", 'missing_dependency', 2],
  ['pytest', 'Exit code 1\nFileNotFoundError: a.csv\n1 failed, 4 passed', 'check_failed', 1],
  ['npm run lint', 'Exit code 1\n\n> lint\n> exit 1', 'check_failed', 1],
  ['npm test', 'Exit code 137\nKilled', 'other', 137],
  ['npm test && git push', 'Exit code 1\n ! [rejected] main -> main (fetch first)', 'other', 1],
  ['npm ci && npm test', 'Exit code 1\nnpm error code EUSAGE', 'other', 1],
  ['npm test && npm publish', 'Exit code 1\nTests: 2 failed', 'check_failed', 1],
  ['out=$(npm test) && echo ok', 'Exit code 1', 'check_failed', 1],
  ['npm test | grep -c skipped', 'Exit code 1\n0', 'other', 1],
  ['go vet ./...', 'Exit code 1\n./a.go:3:2: undefined: Forbidden', 'check_failed', 1],
  ['go build', 'Exit code 1\na.go:4:2: example.com/x@v1.0.0: dial tcp: no such host', 'network', 1],
  ['cargo build', 'Exit code 101\nerror: could not find `Cargo.toml` in `/a`', 'file_not_found', 101],
  ['make test', 'Exit code 2\nmake: pytest: No such file\nmake: *** [test] Error 127', 'command_not_found', 2],
  ['npm run build', 'Exit code 1\nENOSPC: no space left on device', 'other', 1],
  ['pytest -k cart', 'Exit code 5\nno tests ran in 0.01s', 'other', 5],
  ['curl -s localhost:3000', 'Exit code 7', 'network', 7],
  ['git merge a', 'Exit code 1\nCONFLICT', 'other', 1],
  ['npm test', 'Shell command failed', null, null],
])('why %s failed with %j', (command, output, cause, exitCode) => {
  expect(failureOf('Bash', command, output)).toEqual({ cause, exitCode });
});

test('a check is the purpose of a line that keeps its output in a variable', () =>
  expect(meaningOf('out=$(npm test 2>&1); echo "$out" | tail').purpose).toBe('test'));

test('why other tools failed', () => {
  expect(failureOf('Edit', null, 'String to replace not found in file.').cause).toBe('edit_mismatch');
  expect(failureOf('Read', null, 'File does not exist.').cause).toBe('file_not_found');
});

test("a user's programs get purposes and risks, and advice keeps away from them", () => {
  expect([meaningOf('shipit now').risks, familyOf(['git', 'add', 'a']).danger]).toEqual([[], undefined]);
  extendPrograms({
    shipit: { purpose: 'deploy', risks: ['publishes'] },
    'npm run nuke': { risks: ['deletes'] },
    'git add secrets': { never_propose: true },
    'ci.sh': { purpose: 'test' },
  });
  expect(meaningOf('cd a && sudo ./bin/shipit now')).toMatchObject({
    purpose: 'deploy',
    risks: ['escalates', 'publishes'],
  });
  expect(meaningOf('npm -s run nuke').risks).toEqual(['deletes']);
  expect(meaningOf('bash tools/ci.sh').purpose).toBe('test');
  expect(familyOf(['shipit', 'now'])).toMatchObject({ danger: 'risk', barsExact: true });
  expect(familyOf(['git', 'add', 'secrets'])).toMatchObject({ danger: 'risk', barsExact: true });
  expect(familyOf(['git', 'add', 'a'])).toEqual({ danger: 'risk', length: 2 });
});

test('a plain command is split as the parser splits it', () => {
  const word = fc.constantFrom(
    ...'git a=b -x time if in done export let ./a.sh 2 a,b %1 @x + . : set -e a:b'.split(' '),
  );
  const property = fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
    expect(splitCommand(words.join(' '))).toEqual(splitCommand(` ${words.join(' ')}`));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('text that cannot be read has no purpose and no risks, and nothing throws', () => {
  expect(meaningOf(`rm -rf ${'$('.repeat(100)}`)).toMatchObject({ purpose: null, risks: null });
  const piece = fc.constantFrom(
    ...'sudo bash -c eval find -exec npx rm curl python -m cd for do <<E'.split(' '),
    ...' \n\'"`$(){}|&;@\\',
  );
  const property = fc.property(
    fc.array(piece, { maxLength: 14 }),
    fc.constantFrom('bash', 'powershell'),
    (pieces, shell) => {
      expect(meaningOf(pieces.join(' '), shell).commandClass).toMatch(/^\w+$/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
