import { type Effect, each } from '../../../calls/sdk/effects.ts';
import { wordsOf } from '../../../shell/words-of.ts';

const ECOSYSTEMS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    python: 'pip uv pipx poetry pdm pipenv',
    conda: 'conda mamba micromamba pixi',
    node: 'npm pnpm yarn bun',
    system: 'apt apt-get aptitude apk dnf yum microdnf zypper brew snap port choco',
    rust: 'cargo',
    ruby: 'gem bundle',
    go: 'go',
    perl: 'cpan cpanm',
    php: 'composer',
  }).flatMap(([ecosystem, managers]) => [...wordsOf(managers)].map((manager) => [manager, ecosystem] as const)),
);

const INSTALLS = wordsOf('install i add get require reinstall binstall create');
const UNINSTALLS = wordsOf('uninstall remove rm un purge del erase autoremove');
const FETCHES = wordsOf('update upgrade sync ci download');
const BEFORE_THE_VERB = wordsOf('pip tool global');
const OPTIONS_WITH_VALUE = wordsOf(`
  -r --requirement -c --constraint --channel -e --editable -i --index-url --extra-index-url --index -f --find-links -t
  --target --prefix --root --python -p -n --name --registry --version --features --git --path --group -o --file
  --timeout --retries --trusted-host --only-binary --no-binary --cache-dir --source --filter --virtual
`);

/** What a package manager's command does; nothing for any other program. */
export function packageEffects(program: string, args: readonly string[]): Effect[] | undefined {
  const ecosystem = ECOSYSTEMS.get(program);
  if (!ecosystem) return undefined;
  const operands = args.filter((arg, at) => !arg.startsWith('-') && !OPTIONS_WITH_VALUE.has(args[at - 1] ?? ''));
  if (ecosystem === 'perl' && operands[0] !== 'install') operands.unshift('install');
  const [verb = '', ...specs] = BEFORE_THE_VERB.has(operands[0] ?? '') ? operands.slice(1) : operands;
  const packages = specs.flatMap((spec) => packageName(ecosystem, spec) ?? []).map((name) => `${ecosystem}:${name}`);
  if (UNINSTALLS.has(verb)) return each('uninstall', packages);
  const reach: Effect = ['reach', `${program} registry`];
  if (FETCHES.has(verb)) return [reach];
  if (!INSTALLS.has(verb) || (verb === 'create' && ecosystem !== 'conda')) return undefined;
  const lists = args.filter((_, at) => ['-r', '--requirement'].includes(args[at - 1] ?? ''));
  const isTrial = args.some((arg) => ['--dry-run', '--simulate', '--download-only', '--help'].includes(arg));
  return isTrial ? [reach] : [...each('source', lists), reach, ...each('install', packages)];
}

/** The name in a request such as `polars[all]>=1.9`, `@scope/tool@2` or `example.com/tool/v2@latest`. */
export function packageName(ecosystem: string, spec: string): string | undefined {
  if (ecosystem === 'go') return /([\w.-]+)$/.exec(spec.slice(0, 300).replace(/(?:\/v\d+)?(?:@.*)?$/, ''))?.[1];
  if (ecosystem === 'perl') return /^[\w:]+$/.test(spec) ? spec.replaceAll('::', '-') : undefined;
  const wheel = /(?:^|\/)(\w+)-\d[^/]{0,200}\.whl$/.exec(spec)?.[1];
  return wheel ?? /^((?:@[\w.-]+\/)?[a-z][\w.+-]*)(?:$|[[<>=!~@; ])/i.exec(spec)?.[1];
}
