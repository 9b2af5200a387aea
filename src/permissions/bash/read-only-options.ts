import { wordsOf } from '../../shell/words-of.ts';

const history = `--oneline --graph --all --branches --tags --remotes --abbrev-commit --first-parent --merges --no-merges
  --reverse --ancestry-path --full-history --walk-reflogs --source --since= --after= --until= --before= --author=
  --committer= --grep= -n# --max-count# --skip#`;
const changes = '-p -s --stat --numstat --shortstat --name-only --name-status --color --no-color --no-ext-diff';
const commits = `${changes} --oneline --graph --decorate --no-decorate --relative-date --patch --no-patch --abbrev-commit
  --first-parent --date= --diff-filter= --format= --pretty=`;
const refs = '--points-at= --contains= --no-contains= --sort=';
const search = `-c -h -i -l -n -o -q -v -w -F -H -L -e= -A# -B# -C# --ignore-case --fixed-strings --word-regexp --count
  --invert-match --files-with-matches --files-without-match --line-number --only-matching --quiet --context#
  --after-context# --before-context#`;
const grep = `${search} -a -b -r -s -x -z -E -G -I -P -R -T -U -V -Z --extended-regexp --basic-regexp --perl-regexp
  --line-regexp --no-messages --version --help --byte-offset --line-buffered --with-filename --no-filename --silent --text
  --recursive --null --no-group-separator -d= -f= --regexp= --file= --binary-files= --include= --exclude= --exclude-dir=
  --color= --colour= -m# --max-count#`;
const checksums = '-b -c -t --check --tag --quiet --status';
const fd = `-a -g -h -i -p -q -s -F -H -I -L --hidden --no-ignore --glob --full-path --absolute-path --ignore-case -e= -t=
  -E= -S= --type= --extension= --exclude= -d# --max-depth#`;

/** `-n#` takes a number and `-e=` takes any word. */
const OPTIONS = {
  'git status': '-b -s -v --verbose --short --branch --porcelain --long --ignored --no-renames --untracked-files=',
  'git diff': `${changes} -u -B -C -D -M -R --cached --staged --check --summary --word-diff --color-words --no-renames
    --exit-code --quiet --ignore-all-space --ignore-space-change --ignore-blank-lines --ignore-space-at-eol --minimal
    --patience --histogram --binary --full-index --find-renames --dirstat --no-index --function-context -G= -S=
    --diff-filter= --relative= --abbrev#`,
  'git log': `${history} ${commits} --follow --topo-order --date-order --left-right --cherry-pick --pickaxe-regex
    --no-walk -G= -S=`,
  'git show': `${commits} -m --word-diff --color-words --raw --quiet`,
  'git rev-list': `${history} --count`,
  'git reflog': '--oneline --all --date= --since= -n# --max-count#',
  'git stash list': '--oneline --date= -n# --max-count#',
  'git stash show': '-p -s --stat --patch --name-only --name-status',
  'git rev-parse': `--abbrev-ref --verify --show-toplevel --git-dir --git-common-dir --is-inside-work-tree --show-prefix
    --show-cdup --symbolic-full-name --is-bare-repository --absolute-git-dir --short=`,
  'git config --get': '-z --global --local --system --show-origin --bool --type= --default=',
  'git worktree list': '-v --porcelain --verbose',
  'git blame': '-e -f -l -n -p -s -t -w -C -M --root --porcelain --line-porcelain --show-email -L= --date=',
  'git ls-files': `-c -d -i -k -m -o -s -t -u -v -z --cached --deleted --modified --others --ignored --stage --directory
    --eol --unmerged --exclude-standard --full-name --recurse-submodules --error-unmatch -x= --exclude=`,
  'git branch': `${refs} -a -i -l -r -v --merged --no-merged --verbose --color --remotes --all --list --show-current`,
  'git tag': `${refs} -i -l --list --merged= --no-merged= -n#`,
  'git describe': '--tags --contains --dirty --long --exact-match --always --match= --exclude= --abbrev#',
  'git cat-file': '-e -p -s -t --batch-check',
  'git for-each-ref': `${refs} --merged= --no-merged= --count#`,
  'git grep': `${search} -E -G -P --cached --untracked --extended-regexp --perl-regexp --full-name --heading`,
  'git shortlog': '-c -e -n -s --all --no-merges --numbered --summary --email',
  'git merge-base': '--all --octopus --is-ancestor --independent --fork-point',
  'git ls-remote': '-h -q -t --heads --tags --refs --get-url --symref',
  'git remote': '-v --verbose',
  'docker logs': '-f -t --follow --timestamps --details -n= --tail= --since= --until=',
  'docker inspect': '-s --size -f= --format= --type=',
  grep,
  egrep: grep,
  fgrep: grep,
  rg: `${search} -a -u -S --smart-case --hidden --no-ignore --json --heading --no-heading --column --follow --stats --text
    --type-list --version --help -g= -t= -T= --glob= --type= --type-not= --color= --regexp= -d# -m# --max-count#
    --max-depth#`,
  fd,
  fdfind: fd,
  tree: '--help -n -v -a -d -f -h -i -p -s -t -C -D -F -J --dirsfirst --gitignore --noreport --prune --du -I= -P= -L# --filelimit#',
  file: '-b -h -i -k -L --mime --mime-type --brief --mime-encoding',
  sort: `-b -c -d -f -g -h -i -m -n -r -s -u -z -M -R -V --ignore-case --human-numeric-sort --numeric-sort --reverse
    --version-sort --stable --unique -k= -t= --key= --field-separator=`,
  uniq: '-c -d -u -i -D --count --repeated --unique --ignore-case -f# -s# -w#',
  date: '-u -I -R --utc --universal --help --version -d= -r= --date= --rfc-3339= --reference=',
  base64: '-d -D --decode -i= -w# --wrap#',
  ps: '-a -A -d -e -f -F -H -j -l -L -T -w --forest --no-headers -p= -u= -C= -U= --sort= --pid=',
  sha256sum: checksums,
  sha1sum: checksums,
  md5sum: checksums,
  which: '-a',
  pgrep: '-a -c -f -i -l -n -o -x -u= -P=',
  lsof: '-a -i -l -n -t -P -U -c= -d= -p= -u=',
  netstat: '-a -i -l -n -r -s -v',
  ss: '-a -e -i -l -m -n -o -p -s -t -u -w -x -H',
  hostname: '-a -d -f -i -s -A -I --fqdn --long --short',
  xargs: '-r -t -x -0 -d= -n# -L# -P#',
};

/** The programs that are read-only with these options alone. Claude Code's list is unpublished: this one was observed. */
export const READ_ONLY_OPTIONS: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries(OPTIONS).map(([command, options]) => [command, wordsOf(options)]),
);

/** The arguments that are not options, or undefined if an option is not in the list. */
export function operandsAmong(args: readonly string[], options: ReadonlySet<string>, command: string) {
  const operands: string[] = [];
  const isGit = command.startsWith('git ');
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    if (word === '--') return [...operands, ...args.slice(at + 1)];
    if (!/^-./.test(word) && command === 'xargs') return args.slice(at);
    if (!/^-./.test(word)) operands.push(word);
    else if (!options.has(word) && !(isGit && /^-\d+$/.test(word))) {
      const isCluster = /^-[a-zA-Z]{2,}$/.test(word) && [...word.slice(1)].every((each) => options.has(`-${each}`));
      if (isCluster || (command === 'lsof' && /^-i[A-Z]+$/.test(word))) continue;
      const joined = /^(?:[ef]?grep|rg)$/.test(command) ? /^(-[A-Za-z])(\d+)$/.exec(word) : null;
      const [, name = word, attached] = joined ?? /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
      const value = attached ?? args[++at];
      if (value === undefined || (value.startsWith('-') && !(isGit && name === '--sort'))) return undefined;
      if (isGit && /^--(?:format|pretty)$/.test(name) && !isPlainFormat(value)) return undefined;
      if (!options.has(`${name}=`) && !(options.has(`${name}#`) && /^\d+$/.test(value))) return undefined;
    }
  }
  return operands;
}

/** A named format may be an alias, and `%G` runs a program to check signatures. */
function isPlainFormat(format: string): boolean {
  return /%|^(?:oneline|short|medium|full|fuller|raw)$/.test(format) && !/%[+ -]?G|%\(/.test(format);
}
