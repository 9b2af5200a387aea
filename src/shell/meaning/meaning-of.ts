import { LRUCache } from 'lru-cache';
import { type Classification, classifySplit } from '../classify.ts';
import type { HiddenBy } from '../exit-status.ts';
import { classifyPowerShell, splitPowerShell } from '../powershell.ts';
import type { Purpose, Risk } from '../programs/entry.ts';
import { type Branch, programTable } from '../programs/table.ts';
import { isTooLong, splitCommand } from '../split-command.ts';
import { CHECKS, mainStep, PRELUDES, purposeOf, RUNNERS } from './purpose-of.ts';
import { risksOf } from './risks-of.ts';
import { LONGEST_COMMAND, type Step, stepsOf } from './steps.ts';

export type Shell = 'bash' | 'powershell';

/** What the text of a command says of it. */
export interface Meaning extends Classification {
  /** Null, as `risks` is, where the text is too long or too deeply nested to read. */
  readonly purpose: Purpose | null;
  readonly risks: readonly Risk[] | null;
  /** The main program as typed, without its folder: `npx` in `cd web && npx vitest`. */
  readonly main: string | null;
  /** It has a test, build, lint, install or run. */
  readonly doesWork: boolean;
  /** What keeps one of those from giving the command its exit status. */
  readonly hiddenBy: HiddenBy | null;
  /** It has a test, lint or build, and whether nothing else can give the command its exit status. */
  readonly checks: 'only' | 'some' | 'none';
}

const WORK: ReadonlySet<Purpose | undefined> = new Set([...CHECKS, 'install', 'run']);
const LONGEST_NAME = 100;

function read(command: string, shell: Shell): Meaning {
  const split = shell === 'bash' ? splitCommand(command, LONGEST_COMMAND) : splitPowerShell(command);
  const steps = stepsOf(split.programs);
  const purposes = new Map(steps.filter((step) => !step.isLauncher).map((step) => [step, purposeOf(step)]));
  const main = mainStep(purposes);
  // What else is substituted is there for its value.
  const work = steps.filter((step) => (step.program.substituted ? CHECKS : WORK).has(purposes.get(step)));
  const deciding = [...purposes.keys()].filter((step) => step.name && !step.hiddenBy && !PRELUDES.has(step.name));
  const isCheck = (step: Step) => CHECKS.has(purposes.get(step));
  const risks = risksOf(steps);
  let purpose = (main && purposes.get(main)) ?? 'other';
  const runsDownload = risks.includes('runs_download') && (purpose === 'network' || purpose === 'run');
  if (runsDownload) purpose = /install|setup|\bget[.-]|rustup|conda|forge|\.run\b/i.test(command) ? 'install' : 'run';
  const isRead = split.parsed || steps.length > 0;
  const { commandClass, program } =
    shell === 'bash'
      ? classifySplit({ ...split, parsed: split.parsed && !isTooLong(command) })
      : classifyPowerShell(split);
  return {
    commandClass,
    program,
    purpose: isRead ? purpose : null,
    risks: isRead ? risks : null,
    main: (main && typedName(main)) || null,
    checks: deciding.length > 0 && deciding.every(isCheck) ? 'only' : work.some(isCheck) ? 'some' : 'none',
    doesWork: work.length > 0,
    hiddenBy: work.find((step) => step.hiddenBy)?.hiddenBy ?? null,
  };
}

/** A runner is named, and a wrapper such as `timeout` is not. */
function typedName(step: Step): string {
  const runner = step.startedBy;
  if (runner && RUNNERS.has(runner.name)) return typedName(runner);
  return step.path.slice(step.path.lastIndexOf('/') + 1).slice(0, LONGEST_NAME);
}

// A command comes in up to three records, and the commonest come all day.
const cache = () =>
  new LRUCache<string, Meaning>({ maxSize: 4_000_000, sizeCalculation: (_, command) => command.length + 300 });
const known = { bash: cache(), powershell: cache() };
let knownFor: Branch | undefined;

/** Never throws. */
export function meaningOf(command: string, shell: Shell = 'bash'): Meaning {
  if (knownFor !== programTable()) {
    knownFor = programTable();
    for (const each of Object.values(known)) each.clear();
  }
  let meaning = known[shell].get(command);
  if (!meaning) {
    meaning = read(command, shell);
    known[shell].set(command, meaning);
  }
  return meaning;
}
