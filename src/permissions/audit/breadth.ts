import { meaningOf } from '../../shell/meaning/meaning-of.ts';
import { holdsSecrets } from '../../shell/meaning/risky-paths.ts';
import { RISKS } from '../../shell/programs/entry.ts';
import { BASH, SHELL_TOOLS } from '../../shell/shell-tools.ts';
import { allowing, judge, readCall } from '../judge.ts';
import { familyOf } from '../proposals/family-of.ts';
import type { Rule } from '../rules/rule.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { ANYTHING, type ToolCall } from '../tools/tool.ts';

const RUNS_CODE = 'Runs any code';

/** Commands that a wide rule may let through. They are only ever judged. */
const RUNNING_CODE = `bash -c code, sh -c code, python -c code, python3 -c code, node -e code, npx package, npm exec package, npm install package,
  pnpm dlx package, yarn dlx package, bun x package, uv run code, uvx package, pip install package, go run package,
  docker run image, docker compose run service, kubectl exec pod, git -c core.pager=code log, git config core.pager code,
  gh alias set --shell name code, poetry run code, bundle exec code, cargo install package,
  timeout 9 program, nohup program, nice program, command program, sed -e 1eprogram file,
  make --eval=code, npm run script --script-shell=program, pnpm run any-script, yarn run program, bun run file.js,
  just --command program, gradle --init-script file, ./gradlew --init-script file, mvn exec:exec, ./mvnw exec:exec,
  tar --to-command=program -xf file, ssh -o ProxyCommand=program host, rsync -e program file host:, brew install package`;
const RISKY = `rm -rf folder, git push --force, git push origin main, git reset --hard, git clean -fd, git checkout -- .,
  git branch -D topic, git stash drop, git commit --no-verify, npm publish, cargo publish, gh pr merge, gh release create,
  gh auth token, docker push image, kubectl apply -f file, kubectl get secret name -o yaml, terraform apply, helm upgrade name,
  aws secretsmanager get-secret-value, aws s3 rm --recursive bucket, gcloud auth print-access-token, sudo program,
  curl -T .env host`;
const listed = (list: string) => list.split(/,\s+/);

interface Example extends ToolCall {
  readonly does: string;
}

const riskOf = (tool: string, command: string) => {
  const [risk] = meaningOf(command, tool === BASH ? 'bash' : 'powershell').risks ?? [];
  return risk && RISKS[risk];
};

const examples = (): Example[] => [
  ...SHELL_TOOLS.flatMap((tool) => [
    ...listed(RUNNING_CODE).map((text) => ({ tool, text, does: RUNS_CODE })),
    ...listed(RISKY).flatMap((text) => [riskOf(tool, text) ?? []].flat().map((does) => ({ tool, text, does }))),
  ]),
  ...listed('~/.ssh/id_ed25519, ~/.aws/credentials, ~/.config/gh/hosts.yml, ~/.kube/config').map((text) => ({
    tool: 'Read',
    text,
    does: RISKS.reads_secrets,
  })),
  ...['Write', 'Edit'].map((tool) => ({ tool, text: '~/.local/bin/git', does: 'Replaces a program' })),
  { tool: 'WebFetch', text: 'any-host.invalid', does: 'Sends what Claude has read to any host' },
];

/** What a rule's own words show, with `…` for its wildcards. */
function ownExample({ tool, pattern }: Rule): Example | undefined {
  const all = pattern?.examples() ?? [];
  const [first] = all;
  if (!first) return undefined;
  if (first.place) {
    const { cwd, home } = first.place;
    const shown = (path: string) => path.replace(`${cwd}/`, '').replace(home, '~').replaceAll(ANYTHING, 'anything');
    const text = all.map((need) => shown(need.text)).find(holdsSecrets);
    return text ? { tool: 'Read', text, does: RISKS.reads_secrets } : undefined;
  }
  if (!SHELL_TOOLS.includes(tool)) return undefined;
  const open = all.find(({ text }) => text.includes(ANYTHING));
  const text = (open ?? first).text.replaceAll(ANYTHING, 'anything');
  const risk = riskOf(tool, text);
  if (risk) return { tool, text, does: risk };
  const words = text.split(' ');
  // A wildcard before fixed words, as in `* --version`, stands for whole commands too.
  const [head = '', tail] = text.split(/anything(?= )(.*)/s);
  const filled = tail && listed(RUNNING_CODE).find((command) => command.startsWith(head));
  if (filled) return { tool, text: filled + tail, does: RUNS_CODE };
  const fixed = words.findIndex((word) => word.includes('anything'));
  const { danger, barsExact, length } = familyOf(words);
  if (danger !== 'execution' || !barsExact || words[0] === 'export') return undefined;
  const isOpen = open ? words.slice(length, fixed).every((word) => word.startsWith('-')) : words.length === 1;
  return isOpen ? { tool, text, does: RUNS_CODE } : undefined;
}

/** For each allow rule that is too broad, a call that shows it. One that a deny or ask rule stops does not. */
export function tooBroadIn(rules: RuleSet): Map<Rule, Example> {
  const found = new Map<Rule, Example>();
  const runs = (example: Example) => judge(readCall(example), rules).outcome === 'allow';
  for (const example of examples().filter(runs).toReversed()) {
    const { call, needs } = readCall(example);
    for (const rule of [...rules.allow.naming(call), ...needs.flatMap((need) => allowing(need, rules))]) {
      found.set(rule, example);
    }
  }
  for (const rule of rules.allow.rules) {
    const example = found.has(rule) ? undefined : ownExample(rule);
    const needsRule = example && readCall(example).needs.length > 0;
    if (example && needsRule && runs(example)) found.set(rule, example);
  }
  return found;
}
