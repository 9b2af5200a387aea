import { posix } from 'node:path';
import { type Complaint, type Effect, type Intent, isPathVerb, lasts, type Report, type Verb } from './effects.ts';
import { missingIn, names } from './missing-in.ts';

export interface Settlement {
  /** Null while the result is pending, and where a client's result holds no evidence either way. */
  readonly succeeded: boolean | null;
  readonly errorClass: string | null;
  readonly effects: readonly Effect[];
  readonly missing: readonly Complaint[];
}

/** These count whatever the result: to doubt them could only invent a mix-up. */
const TAKEN_AS_DONE: readonly Verb[] = ['remove', 'uninstall', 'unset', 'restart', 'enter', 'leave'];
/** These cannot fail, and show what the call was after. */
const INTENTIONS: readonly Verb[] = ['export', 'assign', 'cd'];

const compares = ([verb, program]: Effect) => verb === 'run' && /^(?:diff|cmp|grep)$/.test(program);

/** Puts a call's input and result together: whether it worked, what it did, and what it found missing. */
export function settle(intent: Intent, report: Report | undefined): Settlement {
  if (!report) {
    const effects = intent.effects.filter(([verb]) => TAKEN_AS_DONE.includes(verb));
    return { succeeded: null, errorClass: null, effects, missing: [] };
  }
  const missing = missingIn(intent, report);
  const hasEvidence = missing.some(({ printed }) => !printed) || (report.crashed && intent.opaque);
  const succeeded = report.error ? false : report.exit !== undefined ? report.exit === 0 : hasEvidence ? false : null;
  const errorClass = succeeded === false ? (report.error ?? 'ShellError') : null;

  const hasTrouble = intent.opaque ? report.troubled : report.refused;
  const foundDifference = report.exit === 1 && !intent.compound && !report.troubled && intent.effects.some(compares);
  const isInDoubt =
    (succeeded === false && !foundDifference) ||
    missing.length > 0 ||
    (hasTrouble && (succeeded === null || intent.compound));
  const failedAt = isInDoubt ? firstFailure(intent, missing) : intent.effects.length;
  const isMissing = (effect: Effect) => missing.some((complaint) => names(effect, complaint));
  const done = intent.effects.flatMap((effect, at): Effect[] => {
    const [verb, subject] = effect;
    if (TAKEN_AS_DONE.includes(verb)) return [effect];
    if (at < failedAt || (INTENTIONS.includes(verb) && !report.error && !isMissing(effect))) return [effect];
    // The path as typed is still needed, to tell which file an error message means.
    return isPathVerb(verb) ? [['name', subject]] : [];
  });
  const effects = [...done, ...(intent.opaque ? (report.announced ?? []) : [])];
  return {
    succeeded,
    errorClass,
    missing: missing.map((complaint) => whatIsAbsent(intent, complaint)),
    effects: effects.filter(lasts),
  };
}

/** A file that cannot be written lacks its directory. */
function whatIsAbsent(intent: Intent, complaint: Complaint): Complaint {
  const { lack, subject } = complaint;
  const first = lack === 'path' ? intent.effects.find((effect) => names(effect, complaint)) : undefined;
  const absent = first?.[0] === 'make' ? posix.dirname(first[1]) : subject;
  return { lack, subject: absent, ...(lack === 'path' && complaint.vague && { vague: true }) };
}

/** Effects before the one that an error message is about took place. With no such message, none is known to have. */
function firstFailure(intent: Intent, missing: readonly Complaint[]): number {
  return Math.max(
    0,
    intent.effects.findIndex((effect) => missing.some((complaint) => names(effect, complaint))),
  );
}
