import { lines } from './dice.mjs';

// Model-written. None of these commands runs, and their paths stay in the throw-away home all the same.
export const BASH = {
  folder: lines`src · web · src/deep · docs · ./src · web/src/ · . · /home/dev/shop · /home/dev/shop/web · /home/dev/shop/src · ../library · /home/dev/notes · /home/dev/other · build · tests`,
  file: lines`README.md · package.json · src/cart.js · src/deep/tax.js · ./docs/guide.md · web/src/app.js · Makefile · /home/dev/shop/src/cart.js · /home/dev/shop/package.json · "src/cart.js" · .env · secrets/key.pem · /home/dev/notes/todo.txt · ../library/index.js · ~/notes/todo.txt · src/*.js · .gitignore · logs/app.log`,
  output: lines`out.txt · build/out.log · docs/new.md · src/new.js · /home/dev/shop/report.json · /home/dev/other/x.txt`,
  pattern: lines`TODO · "total" · 'export const' · "foo\|bar" · "^import" · 'function \w+\(' · "a = 1" · "class .*Error" · "error$" · -e total · '@param'`,
  ref: lines`HEAD · HEAD~1 · HEAD~3..HEAD · main · main...HEAD · origin/main..HEAD · @{u}..HEAD · HEAD^ · stash@{0} · v1.2.0 · a1b2c3d`,
  message: lines`"Fix the total" · 'Add tax' · "feat(cart): add tax" · "Fix #12" · "Don't round" · "Tax↵↵It was missing." · "＄(cat <<'EOF'↵Add tax↵↵It was missing.↵EOF↵)" · "＄(cat <<'EOF'↵fix: totals↵EOF↵)"`,
  reading: lines`
    ls‹| -la| -l| -lh| -1| -R| -lt›‹| ‹folder›› · cat ‹file› · cat -n ‹file› · head -‹20|n 50|c 100› ‹file› · tail -‹20|n 5|n +2|f› ‹file› · wc -l ‹file› · pwd
    grep -‹rn|r|n|ri|rl|c|rnE|A 3|C2|rn -B2 -A5› ‹pattern› ‹‹folder›|‹file›› · grep -rn ‹pattern› ‹folder› --include=‹"*.js"|*.ts|'*.py'›‹| --exclude-dir=node_modules›
    rg ‹|-n |-l |-i |--type js |-g '*.ts' |-C 3 |--files-with-matches |-U |--no-heading -n |-c ›‹pattern›‹| ‹folder›› · rg --files‹| ‹folder››
    find ‹folder› -‹name "*.js"|type f|maxdepth 2 -type d|name '*.test.*' -not -path '*/node_modules/*'|type f -newer README.md|iname "*cart*" -o -name "*.md"|mtime -1|size +1M›
    sed -n '‹1,40p|10,20p|5p|/total/p|/start/,/end/p|$p›' ‹file› · diff ‹|-u |-r ›‹file› ‹file› · du -sh ‹folder› · df -h · tree -L 2‹| ‹folder›› · stat ‹file› · file ‹file›
    which ‹node|python3|cargo› · command -v ‹node|jq› · ‹node|python3|npm|go|git|cargo› --version · echo ‹done|"---"|"exit: $?"|"=== tests ==="|$PATH|""› · date‹| +%F| -u› · env · printenv HOME
    jq ‹.|'.scripts'|-r .version|'.dependencies ¦ keys'› package.json · test -f ‹file› · [ -d ‹folder› ] · ps aux · lsof -i :3000 · sleep ‹1|2|0.5› · awk '‹{print $1}|NR<=10|/total/ {print NR}›' ‹file›
    git status‹| -s| --short| --porcelain| -sb| -uno› · git diff‹| --stat| --cached| --name-only| --staged --stat| -U5| -w›‹| ‹ref››‹| -- ‹file›› · git show ‹ref›‹| --stat|:README.md| --name-only›
    git log ‹--oneline -5|--oneline -n 20|-1|-3 --stat|--format='%h %s' -10|--pretty=format:"%h %an %s"|--graph --oneline --all|-p -2|--since="1 week ago"|-1 --format=%B›‹| ‹ref››
    git branch‹| -a| --show-current| -vv| -r› · git remote ‹-v|get-url origin› · git rev-parse ‹HEAD|--show-toplevel|--abbrev-ref HEAD|--short HEAD› · git ls-files‹| ‹folder›› · git blame ‹|-L 1,20 ›‹file›
    git stash list · git config ‹user.name|--get user.email|--list› · git -C ‹folder› ‹status|log -1› · git --no-pager ‹diff|log -3› · git tag‹| -l| --sort=-v:refname› · git check-ignore ‹file› · git ls-tree -r HEAD --name-only
    docker ps‹| -a› · docker logs ‹web|--tail 50 web› · gh pr ‹view 12|list|checks|diff 12› · gh ‹issue list|run list --limit 5|auth status› · npm ls · pip list`,
  working: lines`
    npm ‹test|run build|run lint|run test:unit|install|ci|test -- cart|test -- --watch=false|run lint -- --fix|install -D vitest|test -- -t "adds tax"› · pnpm ‹test|build|-r lint|--filter web test› · yarn ‹test|build›
    npx ‹tsc --noEmit|vitest run|vitest run src/cart.test.js|eslint ‹folder›|prettier --write ‹file›|jest --coverage› · node ‹file› · node -e "‹console.log(1)|const a = 1;↵console.log(a)|console.log(require('./package.json').version)›"
    pytest‹| -x| -q tests/| tests/test_cart.py::test_total -v| -k "tax and not slow"› · python3 ‹-m pytest -q|script.py|-c "import sys; print(sys.version)"|-c 'print(1 + 2)'|-m venv .venv› · uv run ‹pytest|ruff check .› · ruff check ‹folder›
    python3 - <<'EOF'↵import json↵x = ‹1|[1, 2]|{"a": 1}›↵print(x)↵EOF · cargo ‹test|build --release|clippy -- -D warnings|fmt --check› · go ‹test ./...|build ./...|vet ./...|test -run TestTax -v ./cart› · make‹| all| test| -j4 build| -C web lint›
    git add ‹-A|.|‹file›› · git commit ‹-m|-am|--amend -m› ‹message› · git ‹push|push origin main|push -u origin topic|pull --rebase|fetch origin|stash|stash pop|checkout -b topic|checkout main|switch main|restore ‹file›|rebase main|reset --soft HEAD~1›
    mkdir -p ‹folder›/new · touch ‹output› · rm ‹|-f |-rf ›‹output› · cp ‹|-r ›‹file› ‹output› · mv ‹file› ‹output› · chmod +x deploy.sh · sed -i 's/‹old/new/|a/b/g›' ‹file› · ./deploy.sh staging · bash deploy.sh
    cat > ‹output› <<'EOF'↵one↵two↵EOF · echo "text" ‹>|>>› ‹output› · curl -s ‹http://localhost:3000/health|-X POST localhost:3000/a -H "Content-Type: application/json" -d '{"a":1}'› · docker ‹compose up -d|build -t web .› · gh pr create --title "Tax" --body ‹message›`,
  rarer: lines`
    git ‹log --oneline --decorate -15|log --stat -1 -- ‹file›|log -S total --oneline|diff --check|diff HEAD -- ‹folder›|show --stat --format=%s HEAD|shortlog -sn|describe --tags|merge-base HEAD main|rev-list --count ‹ref›|worktree list|stash show -p|reflog -5|cherry-pick a1b2c3d|add -p|commit --fixup HEAD|diff --name-status main...›
    ls -‹ld|lS|laR|A› ‹folder›/* · cat ‹file› ‹file› · head -n 5 ‹file› ‹file› · wc ‹-c|-w› < ‹file› · nl -ba ‹file› · sort -k2 -n ‹file› · cut -d, -f1 ‹file› · basename ‹file› · realpath ‹folder› · md5sum ‹file› · xxd ‹file› · column -t ‹file›
    grep ‹-o|-w|-F|-P|-h|-L|--color=never -n|-m1|-rIl› ‹pattern› ‹file› · find ‹folder› ‹folder› -name '*.js' ‹-print0|-exec wc -l {} +|-exec grep -l a {} \;|-empty|-prune -o -print› · printf '%s\n' a b · sed ‹-n -e 1,5p|-E 's/a+/b/'|-i.bak s/a/b/|-i '/a/d'› ‹file›
    npm --prefix web test · npm run -s build · npx -y tsc -p . · node --test · node -p "1 + 1" · python3 -m ‹pip list|http.server 0|json.tool ‹file›› · go test -race ./... · cargo test -p cart -- --nocapture · make -n · ln -s ‹file› ‹output› · tar -tzf a.tgz · kill %1 · uname -a · whoami · type node`,
  filter: lines`head -‹20|n 5› · tail -‹30|n 20› · grep ‹|-i |-v |-E |-c ›‹pattern› · wc -l · sort · sort -u · sort ¦ uniq -c ¦ sort -rn · jq . · cut -d: -f1 · awk '{print $2}' · sed 's/a/b/' · tee ‹output› · xargs ‹wc -l|grep -l total|ls -la› · tr -d ' ' · cat · python3 -m json.tool`,
  one: lines`‹reading› · ‹working› · ‹reading› · ‹working› · ‹rarer›`,
  everyday: lines`
    ‹one› · ‹one› · ‹one› · ‹one› · ‹reading› ¦ ‹filter› · ‹one› 2>&1 ¦ ‹filter› · ‹reading› 2>/dev/null · ‹one› && ‹one› · ‹reading›; ‹reading›
    cd ‹folder› && ‹one› · cd /home/dev/shop && ‹one› · cd ‹folder› && ‹one› 2>&1 ¦ ‹filter› · ‹reading› 2>/dev/null ¦¦ echo "none" · ‹reading› && echo "---" && ‹reading›
    ‹CI=1|NODE_ENV=test|DEBUG=1|PYTHONPATH=src|timeout 60|time› ‹working› · ‹working› > ‹output› 2>&1 · ‹working›; echo "exit: $?" · # ‹Check it|Run the tests›↵‹one›
    cd ‹folder› && ‹one› && ‹one› · cd ‹folder›; ‹one› · cd ‹folder› && ‹one› 2>/dev/null · (cd ‹folder› && ‹one›) · ‹reading› ¦ ‹filter› ¦ ‹filter› · ‹one› ¦¦ true
    for f in ‹src/*.js|a b›; do ‹echo "$f"|wc -l "$f"|node $f›; done · source .venv/bin/activate && ‹working› · ‹one›↵‹one›`,

  odd: lines`
    "" · '' · "a b" · a\ b · 'it'\''s' · "a\"b" · $HOME · "$HOME/x" · ＄{HOME} · $X · "$X" · "a $X" · ＄{X:-a} · $1 · $$ · $? · "$PWD" · $'a\n' · $"a" · ＄(pwd) · "＄(pwd)" · "at ＄(date)" · ˋpwdˋ · ＄((1+2)) · <(ls)
    {a,b} · {1..3} · {} · a{b}c · @{u} · @{u}.. · HEAD@{1}..HEAD · "{a,b}" · '{"a":1,"b":2}' · x{"a"} · \{a,b\} · * · *.js · src/**/*.js · ? · [ab].js · "*" · ~ · ~/notes · ~dev · a~b · = · a=b · =a · "a = b" · == · --a=b · --a="b c" · -- · -
    # · a#b · '#' · "a↵b" · "a↵# b" · \↵ b · ! · !a · "a!" · % · a:b · a,b · é · "日本" · a\;b · ';' · "&&" · '¦' · \$a · '$a' · '＄(a)' · .. · ../shop · src/../README.md · /home/dev · /home/dev/shop/../notes · /home/dev/shopping · //home/dev/shop · ./.git/config · .claude/settings.json · /dev/null · -1 · +1 · a\\b`,
  redirect: lines`> ‹output› · >> ‹output› · 2> ‹output› · &> ‹output› · >¦ ‹output› · > /dev/null · >/dev/null 2>&1 · &>/dev/null · 2>&1 · >&2 · 1>&2 · 2>&- · < ‹file› · < /dev/null · <<< "a" · <<EOF↵a↵EOF · <<'EOF'↵$a↵EOF · <<-'EOF'↵a↵EOF · <<"EOF"↵a↵EOF · > ‹odd› · > /dev/stderr · 3> ‹output›`,
  wrapper: lines`timeout 5 · timeout -k 1 5s · timeout --signal=KILL 5 · time · time -p · nice · nice -n 5 · nohup · stdbuf -oL · command · builtin · exec · env · env A=1 · env -i · sudo · xargs · xargs -n1 · xargs -I{} · watch · ! · CI=1 · CI="1" · A=1 · A=1 B=2 · LANG=C · TZ=UTC NO_COLOR=1 · PATH=. · NODE_ENV=$X · noglob · eval`,
  short: lines`npm test · npm run build · git status · git log · git diff · git add · git push · ls · cat · echo · grep -r x · find . · make · node · pytest · rm · touch · mkdir · cd · wc -l · head · sort · printf · sed -n 1p · cp README.md · 'npm' test · npm "test" · \ls · /bin/ls · npm  test · ./deploy.sh · export · true`,
  simple: lines`‹short› · ‹short› ‹odd› · ‹short› ‹odd› · ‹short› ‹file› · ‹one›`,
  awkward: lines`
    ‹short› ‹odd› · ‹short› ‹odd› · ‹short› ‹odd› ‹odd› · ‹one› ‹odd› · ‹wrapper› ‹simple› · ‹wrapper› ‹one› · ‹wrapper› ‹wrapper› ‹short› · ‹simple› ‹redirect› · ‹short› ‹redirect› · ‹short› ‹redirect› ‹redirect›
    ‹simple›‹ && | ¦¦ |; |;|↵| ¦ | ¦& | & |&&| &&↵›‹simple› · ‹short› ¦ ‹wrapper› ‹short› · cd ‹‹folder›|‹odd››‹ &&|;› ‹simple› · cd ‹folder› && ‹short› && cd ‹..|-|‹folder›› · pushd ‹folder› && ‹short›
    ‹(‹short›)|{ ‹short›; }|‹short› &|‹short›;| ‹short› |‹short› # note|f() { ‹short›; }; f|bash -c "‹short›"|echo "a ＄(‹short›)"|echo ＄(‹short›)›
    ‹if ‹short›; then ‹short›; fi|while ‹short›; do ‹short›; done|until ‹short›; do sleep 1; done|for i in 1 2; do ‹short› ‹$i|"$i"|a›; done|case a in a) ‹short›;; esac|[[ -f a ]] && ‹short›|[ -n "a" ] && ‹short››
    ‹x|DIR|out›=‹a|src|"a b"|＄(pwd)›‹;| &&|↵› ‹short›‹| $x| "$DIR"| "a $out"› · ‹export A=1|export CI=1|set -e|set -euo pipefail|unset A|:›‹;| &&› ‹short›`,

  bashRule: lines`
    Bash(‹npm test|npm run|npm|npx|git|git add|git commit|git log|git diff|git push|make|node|python3|pytest|cargo|go test|uv run|pnpm|docker|gh pr|curl|ls|cat|echo|grep|find|sed|awk|rm|touch|mkdir|cp|mv|cd|head|tail|tee|sort|xargs|export|source|./deploy.sh›‹ *|:*›)
    Bash(‹npm|git|make|node|python3|npx|echo|cat|ls|grep›‹ *|:*›) · Bash(‹npm|git|make|node|python3|npx|echo|cat|ls|grep›‹ *|:*›)
    Bash(‹npm test|npm run build|make|make all|git status|git add -A|git push|npm ci|npx tsc --noEmit|go test ./...›) · Bash(‹npm run test*|git * main|* --version|npm * build|make*|git commit -m *|CI=1 npm *|timeout * npm test›)`,
  bashRefusal: lines`Bash(‹git push|rm|curl|sudo|docker|git reset|npm install|rm -rf|git commit›‹ *|:*›) · Bash(‹* --amend*|git * origin *|npm run build›)`,
  bashPathRule: lines`Read(‹~/notes/**|//home/dev/other/**|//home/dev/notes/*.txt›) · Edit(‹src/**|docs/**|*.txt|build/**|~/other/**›)`,
  bashPathRefusal: lines`Read(‹./.env|.env|secrets/**|**/*.pem|~/notes/**›) · Edit(‹docs/**|*.json›)`,
};

export function bashSet({ random, some }) {
  const permissions = {
    allow: [...some('‹bashRule›', 50), ...some('‹bashPathRule›', 2), ...(random() < 0.05 ? ['Bash'] : [])],
    ask: some('‹bashRefusal›', 1.5),
    deny: [...some('‹bashRefusal›', 3), ...some('‹bashPathRefusal›', 1.5)],
    additionalDirectories: some('‹../library|/home/dev/other|~/notes›', 1),
  };
  return { permissions, ...(random() < 0.15 && { mode: 'acceptEdits' }) };
}
