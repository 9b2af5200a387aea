import type { HiddenBy } from '../exit-status.ts';
import { runsItsInput } from '../here-documents.ts';
import { splitPowerShell } from '../powershell.ts';
import type { Entry } from '../programs/entry.ts';
import { entriesAlong, programName } from '../programs/table.ts';
import { type Program, splitCommand } from '../split-command.ts';
import { SHELLS, wordsOf } from '../words-of.ts';

/** A program that really runs: `pytest` in `sudo uv run pytest`. Each that starts it is a step too. */
export interface Step {
  readonly program: Program;
  /** As typed, and as the table knows it. */
  readonly path: string;
  readonly name: string;
  readonly args: readonly string[];
  /** The arguments that are neither options nor their values. */
  readonly operands: readonly string[];
  /** The arguments as an entry's `when` sees them. */
  readonly shown: string;
  /** The entries that apply, those for more words first. */
  readonly entries: readonly Entry[];
  /** The step that starts this one. */
  readonly startedBy: Step | undefined;
  readonly hiddenBy: HiddenBy | null;
  /** It only starts another. */
  isLauncher: boolean;
}

/** Longer than the client parses, so that what it calls `unparsed` for its length still shows its programs. */
export const LONGEST_COMMAND = 40_000;
const MOST_LAUNCHERS = 8;
const MOST_STEPS = 5000;

const table = (options: Record<string, string>) =>
  new Map(
    Object.entries(options).flatMap(([names, each]) => names.split('|').map((name) => [name, wordsOf(each)] as const)),
  );

/** The options that take the next word as their value. */
const VALUED = table({
  'sudo|doas|su|runuser': '-u -g -h -p -C -D -U -c --user --group',
  env: '-u -C --unset --chdir',
  timeout: '-s -k --signal --kill-after',
  'time|nice|ionice|watch|stdbuf|taskset': '-f -o -n -c',
  'xargs|parallel': '-I -n -P -L -d -E -s -a -j',
  'dotenv|env-cmd|sshpass|strace|ltrace|mpirun|mpiexec|srun': '-e -c -p -o -n -np',
  'wsl|ansible': '-u --user -d -i -m -a',
  adb: '-s',
  'rsync|tar|zip': '--exclude -x -e',
  git: '-C -c -m -F -S -G --git-dir --work-tree --message --grep --author',
  'gh|glab': '-R --repo -t --title -b --body',
  'npm|npx|bunx': '--prefix -w --workspace -C -p --package --registry',
  'pnpm|yarn|bun|turbo|lerna': '--filter -F -C --dir --cwd --scope',
  'make|gmake|ninja|just|task': '-C -f -d --directory --justfile',
  'gradle|gradlew|mvn|mvnw': '-p -x -f -pl -P -T --tests',
  'uv|uvx|pipx|poetry|conda|mamba|micromamba':
    '--with --from --python -p --project --directory --group --extra --package --env-file -C -n --name',
  'docker|podman': `-f --file -p --project-name --profile --env-file --context -H -e --env -u --user -w --workdir -v --volume --name
    --network --platform --entrypoint --mount --gpus --add-host --label -m --memory --cpus`,
  'kubectl|oc|helm': '-n --namespace --context --kube-context --kubeconfig -c -f -l -o',
  'aws|gcloud|az': '--profile --region --project --endpoint-url --output',
  'ssh|scp': '-i -p -P -l -o -F -J -L -R',
  'grep|egrep|fgrep|rg|ag': '-A -B -C -m -e -g -t --glob --include --exclude --exclude-dir --type',
  'python|node|tsx|ruby': '-W -X -I -r --require --import --loader',
  'bash|sh|zsh': '-o',
  pulumi: '-C -s --stack',
});

/** Programs that start another, with how many operands of their own come first. */
const LAUNCHERS = new Map(
  Object.entries({
    0: `sudo, doas, pkexec, gsudo, run0, runuser, env, time, nice, ionice, nohup, setsid, stdbuf, command, builtin, noglob, exec, watch,
      xargs, parallel, caffeinate, xvfb-run, cross-env, dotenv, nyc, c8, shx, npx, bunx, uvx, npm exec, pnpm exec, pnpm dlx, yarn exec,
      yarn dlx, bun x, uv run, uv tool run, pipx run, poetry run, pipenv run, pdm run, conda run, mamba run, micromamba run,
      bundle exec, coverage run, hardhat run, perf record, perf stat, adb shell, wsl, sshpass, strace, ltrace, valgrind, unbuffer, chronic, busybox, xcrun, proxychains, mpirun,
      mpiexec, srun, systemd-run, env-cmd, fvm, sail, ddev, ddev exec, composer exec, pixi run, rye run, railway run, asdf exec, rbenv exec, pyenv exec`,
    1: `timeout, gtimeout, flock, taskset, aws-vault exec, docker exec, docker run, docker compose exec, docker compose run,
      podman exec, podman run, podman compose exec, docker container exec, kubectl exec, oc exec, oc rsh, lxc exec, multipass exec, gosu, su-exec,
      chroot, direnv exec, rustup run, nvm exec`,
  }).flatMap(([own, names]) => names.split(',').map((name) => [name.trim(), Number(own)] as const)),
);
/** Their `run` or `exec` starts what follows `--`. */
const AFTER_DASHES = wordsOf('mise fnm op doppler infisical dotenvx chamber devbox heroku');
const FIRST_WORDS = new Set([...LAUNCHERS.keys()].map((name) => name.split(' ')[0]));
const MESSAGE_OPTION = /^(?:-[aqnsS]*m|--message|--grep|--title|--body|--notes)$/;

/** The steps of a line's programs, and of the command lines that those hand to a shell. */
export function stepsOf(programs: readonly Program[]): Step[] {
  const steps: Step[] = [];
  let unread = LONGEST_COMMAND;
  const add = (program: Program, words: readonly string[], startedBy: Step | undefined, depth: number): void => {
    if (depth > MOST_LAUNCHERS || steps.length >= MOST_STEPS) return;
    const { step, places } = stepOf(program, words, startedBy);
    steps.push(step);
    const line = lineRunBy(step, places) ?? linesInCode(inlineCode(step));
    const inner = line === undefined ? wordsRunBy(step, places) : undefined;
    step.isLauncher =
      (line !== undefined || inner !== undefined) &&
      !/^(?:ssh|find|fd|gcloud|ansible)$/.test(step.name) &&
      !inlineCode(step);
    if (inner) add(program, inner, step, depth + 1);
    // Lines within lines would be read once for each one around them.
    if (line === undefined || line.length > unread) return;
    unread -= line.length + 100;
    const split = /^(?:pwsh|powershell|cmd)$/.test(step.name)
      ? splitPowerShell(line)
      : splitCommand(line, LONGEST_COMMAND);
    for (const each of split.programs) add(each, valuesOf(each), step, depth + 1);
  };
  for (const program of programs) add(program, valuesOf(program), undefined, 0);
  return steps;
}

/** The variable of a loop stands for the first of the words that it takes, and the others follow at the end. */
function valuesOf({ words, loop }: Program): string[] {
  const values = words.map(({ value }) => value);
  const at = loop ? values.findIndex((value) => value === `$${loop.name}` || value === `\${${loop.name}}`) : -1;
  if (!loop?.values[0] || at < 1) return values;
  return [...values.with(at, loop.values[0]), ...loop.values.slice(1, 20)];
}

/** `places` has the index in `args` of each operand. */
function stepOf(program: Program, [path = '', ...rest]: readonly string[], startedBy: Step | undefined) {
  let name = programName(startedBy ? path.replace(/(?<=.)@[^/]*$/, '') : path);
  let args = rest;
  if (name === 'docker-compose') [name, args] = ['docker', ['compose', ...rest]];
  const valued = VALUED.get(name);
  const places: number[] = [];
  const operands: string[] = [];
  let shown = ' ';
  for (const [at, arg] of args.entries()) {
    const before = args[at - 1] ?? '';
    shown +=
      /\s/.test(arg) || (before.startsWith('-') && name !== 'gsutil' && MESSAGE_OPTION.test(before)) ? '_ ' : `${arg} `;
    if (arg.startsWith('-') || valued?.has(before) || (name === 'cargo' && arg.startsWith('+'))) continue;
    places.push(at);
    operands.push(arg);
  }
  const entries = entriesAlong([name, ...operands.slice(0, 5)])
    .reverse()
    .flat()
    .filter(({ when, unless }) => (!when || when.test(shown)) && !unless?.test(shown));
  const hiddenBy = program.hiddenBy ?? startedBy?.hiddenBy ?? null;
  const step: Step = { program, path, name, args, operands, shown, entries, startedBy, hiddenBy, isLauncher: false };
  return { step, places };
}

/** The words of the program that a step starts. */
function wordsRunBy({ name, args, operands }: Step, places: readonly number[]): readonly string[] | undefined {
  const from = (at: number | undefined) =>
    at !== undefined && at > 0 && at < args.length ? args.slice(at) : undefined;
  if (name === 'python' || name === 'py') {
    const at = args.indexOf('-m') + 1;
    return at > 0 && at === places[0] ? from(at) : undefined;
  }
  if (name === 'find' || name === 'fd') {
    const words = from(args.findIndex((arg) => /^(?:-exec(?:dir)?|-ok|-[xX]|--exec(?:-batch)?)$/.test(arg)) + 1);
    const end = words?.findIndex((word) => word === ';' || word === '+') ?? -1;
    return end < 0 ? words : words?.slice(0, end);
  }
  if (AFTER_DASHES.has(name) && /^(?:run|exec|x)$/.test(operands[0] ?? '')) return from(args.indexOf('--') + 1);
  if ((name === 'php' || name === 'node') && /(?:vendor|node_modules)\/\.?bin\//.test(operands[0] ?? ''))
    return args.slice(places[0]);
  if (name === 'nix') return from(args.findIndex((arg) => arg === '-c' || arg === '--command') + 1);
  // These run a package's program where there is no script of that name.
  if (/^(?:pnpm|yarn|bun)$/.test(name) && /^(?!install|env|build)/.test(operands[0] ?? '')) {
    const purpose = entriesAlong(operands.slice(0, 1))[0]?.find((entry) => entry.purpose)?.purpose;
    if (
      /^(?:turbo|nx|rimraf|del-cli|shx)$/.test(operands[0] ?? '') ||
      (purpose ? /test|lint|build|run|deploy/.test(purpose) : entriesAlong(operands).length > 1)
    )
      return args.slice(places[0]);
  }
  if (!FIRST_WORDS.has(name) || (name === 'command' && /^-[vV]$/.test(args[0] ?? ''))) return undefined;
  for (let length = 2; length >= 0; length--) {
    const own = operands.length >= length ? LAUNCHERS.get([name, ...operands.slice(0, length)].join(' ')) : undefined;
    if (own === undefined) continue;
    const start = places.slice(length + own).find((at) => !/^\w+=|^\$\((?:cat|grep) /.test(args[at] as string));
    return start === undefined ? undefined : args.slice(start);
  }
  return undefined;
}

/** The command line that a step hands to a shell. */
function lineRunBy({ name, args, program }: Step, places: readonly number[]): string | undefined {
  const after = (option: RegExp) => {
    const at = args.findIndex((arg) => option.test(arg));
    return at < 0 ? undefined : args.slice(at + 1);
  };
  let line: string | undefined;
  if (SHELLS.has(name) || name === 'su' || name === 'runuser') {
    line = after(/^-[a-z]*c$/)?.[0];
    const options = args.slice(0, args.indexOf(line ?? '')).join(' ');
    if (line && /^-[\w -]+$/.test(options) && /(?:^| )-[a-z]*[eo]/.test(options)) line = `set ${options}\n${line}`;
  } else if (name === 'pwsh' || name === 'powershell' || name === 'cmd')
    line = after(/^(?:-c|-command|\/c)$/i)?.join(' ');
  else if (name === 'git')
    line = args[0] === 'submodule' && args[1] === 'foreach' && places[2] ? args.slice(places[2]).join(' ') : undefined;
  else if (name === 'trap') line = args[0];
  else if (name === 'vagrant' || name === 'nix-shell') line = after(/^(?:-c|--run)$/)?.[0];
  else if (name === 'gcloud' || name === 'fly' || name === 'flyctl')
    line =
      after(/^(?:--command|-C|--)$/)?.[0] ??
      args.find((arg) => arg.startsWith('--command='))?.slice('--command='.length);
  else if (name === 'ansible') line = after(/^(?:-a|--args)$/)?.[0];
  else if (name === 'tmux' || name === 'watch' || name === 'parallel' || name === 'adb')
    line = args.find((arg) => arg.includes(' '));
  else if (name === 'eval') line = args.join(' ');
  else if (name === 'ssh') line = places[1] === undefined ? undefined : args.slice(places[1]).join(' ');
  else if (name === 'concurrently') line = args.filter((arg) => arg.includes(' ')).join('\n');
  else if (name === 'osascript') line = /do shell script "(.*?)"/.exec(args.join(' '))?.[1];
  else return undefined;
  if (line !== undefined || !runsItsInput([name, ...args])) return line;
  return documentOf(program);
}

const STARTS_COMMAND = /\b(?:system|popen|execSync|subprocess\.\w+)\(\s*(?:f?(['"`])(.{1,500}?)\1|\[([^\]]{1,500})\])/g;

/** The commands that code starts, where they are spelt out in it. */
function linesInCode(code: string): string | undefined {
  if (code === '') return undefined;
  const lines = [...code.matchAll(STARTS_COMMAND)].map(([, , line, words]) => line ?? words?.replaceAll(',', ' '));
  return lines.join('\n') || undefined;
}

/** The input that the line itself gives a program. */
function documentOf({ redirections, pipedFrom }: Program): string | undefined {
  const given = [...redirections, ...(pipedFrom?.redirections ?? [])].find(({ operator }) => operator.startsWith('<<'));
  return given?.target ?? (pipedFrom?.words[0]?.value === 'echo' ? valuesOf(pipedFrom).slice(1).join(' ') : undefined);
}

export const INTERPRETERS = new Set([
  ...SHELLS,
  ...wordsOf('python py node deno bun tsx ts-node ruby perl php pwsh powershell Rscript'),
]);

/** The file of a script that a step runs. */
export function scriptOf({ name, path, operands, shown }: Step): string | undefined {
  if (!INTERPRETERS.has(name)) return /[/\\]|\.(?:sh|py|[jt]s|rb|ps1)$/.test(path) ? path : undefined;
  const script = / -[cep] | --eval /.test(shown.slice(0, 12)) ? undefined : operands.find((each) => each !== 'run');
  return script !== undefined && /[./]|^artisan$/.test(script) ? script : undefined;
}

/** The code that an interpreter other than a shell is given as an argument, or in a here-document. */
export function inlineCode({ name, args, operands, program }: Step): string {
  if (!INTERPRETERS.has(name) || name.endsWith('sh')) return '';
  const given = args.find((_, at) => /^(?:-[cepr]|--eval|eval)$/.test(args[at - 1] ?? ''));
  return given ?? (operands.length === 0 || args.includes('-') ? documentOf(program) : undefined) ?? '';
}

/** What the config file says of a step, or of the script that it runs. */
export function ownEntries(step: Step): Entry[] {
  const script = scriptOf(step);
  const ofScript = script === undefined ? [] : (entriesAlong([programName(script)])[0] ?? []);
  return [...step.entries, ...ofScript].filter(({ isOwn }) => isOwn);
}
