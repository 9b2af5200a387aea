import { wordsOf } from '../../shell/words-of.ts';
import { type Complaint, type Effect, type Intent, type Lack, PATH_VERBS, type Report, type Verb } from './effects.ts';
import { isLoopback, isSamePath } from './subjects.ts';

const NAMED_BY: Readonly<Record<Lack, readonly Verb[]>> = {
  path: [...PATH_VERBS, 'run'],
  program: ['run', 'execute'],
  module: ['import'],
  variable: ['use', 'show'],
  name: [],
  network: ['reach'],
};
/** The exit codes with which a silenced program says that it reached nobody. */
const NO_NETWORK_EXITS: Readonly<Record<string, readonly number[]>> = { curl: [5, 6, 7, 28], wget: [4] };
/** These name a file that they miss, so a message without a name is a line of one that they show. */
const SHOW_FILES = wordsOf('cat head tail less more grep egrep rg sed awk jq zcat sort git');

/** What a call really found missing. */
export function missingIn(intent: Intent, report: Report): Complaint[] {
  const subjects = (...verbs: Verb[]) => [
    ...new Set(intent.effects.filter(([verb]) => verbs.includes(verb)).map(([, subject]) => subject)),
  ];
  const believed = (report.complaints ?? []).filter((complaint) => isBelieved(intent, report, complaint));
  const missing = believed.filter(({ lack, subject }) => subject && lack !== 'network');

  const [file, ...otherFiles] = subjects('read', 'name');
  const isUnnamed = !missing.length && believed.some(({ lack }) => lack === 'path');
  if (file && !otherFiles.length && isUnnamed && !subjects('run').some((program) => SHOW_FILES.has(program))) {
    missing.push({ lack: 'path', subject: file, ...(intent.opaque && { vague: true }) });
  }
  const [shown] = subjects('show');
  if (shown && !missing.length && (report.blank || report.exit === 1)) {
    missing.push({ lack: 'variable', subject: shown, printed: true });
  }

  const lastProgram = subjects('run').at(-1) ?? '';
  const exitsOffline =
    Object.hasOwn(NO_NETWORK_EXITS, lastProgram) && NO_NETWORK_EXITS[lastProgram]?.includes(report.exit ?? 0);
  const offline = believed.filter(({ lack }) => lack === 'network');
  if (offline.length || exitsOffline) {
    const named = offline.find(({ subject }) => subject);
    const host = named?.subject ?? subjects('reach')[0] ?? 'the network';
    if (!isLoopback(host)) missing.push({ ...(named ?? offline[0]), lack: 'network', subject: host });
  }
  return missing;
}

/** Whether a complaint is the call's own, and not text that it happened to print. */
function isBelieved(intent: Intent, report: Report, complaint: Complaint): boolean {
  if (complaint.lack === 'variable' && intent.scrubsVariables) return false;
  const isNamed = intent.effects.some((effect) => names(effect, complaint));
  if (complaint.printed)
    return Boolean(isNamed ? intent.opaque || intent.merged : intent.opaque && intent.merged && !complaint.vague);
  if (isNamed) return true;
  if (!complaint.vague) return Boolean(intent.opaque || (complaint.lack === 'network' && complaint.onStderr));
  // A traceback would have shown whether the script asked the environment.
  return complaint.lack === 'variable' && !report.crashed && intent.effects.some(([verb]) => verb === 'execute');
}

/** Whether a complaint may be about this effect. */
export function names([verb, named]: Effect, { lack, subject }: Complaint): boolean {
  if (!NAMED_BY[lack].includes(verb)) return false;
  if (lack === 'network') return !subject || named === subject || / (?:registry|remote)$/.test(named);
  if (lack === 'module') return `${named}.`.startsWith(`${subject.slice(subject.indexOf(':') + 1)}.`);
  return lack === 'path' ? !subject || isSamePath(named, subject) : named === subject;
}
