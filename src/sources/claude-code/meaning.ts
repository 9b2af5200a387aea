import { listText } from '../../calls/fields.ts';
import type { Part } from '../../calls/part.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { Changes } from '../../otlp/protobuf/edit-record.ts';
import { causeInName, failureOf } from '../../shell/meaning/failure-of.ts';
import { meaningOf } from '../../shell/meaning/meaning-of.ts';
import { holdsSecrets, isClaudeSettings } from '../../shell/meaning/risky-paths.ts';
import { BASH } from '../../shell/shell-tools.ts';
import { known, label, truth } from '../coerce.ts';
import { maskCommand, withoutDocuments } from './command-text.ts';
import { commandOf, detailOf, isShell, subjectOf } from './tool-input.ts';

// What is derived from a call's text and output. Where those are dropped, it is archived in their place.

const CLASS = 'toolscope.bash_command_class';
const PROGRAM = 'toolscope.bash_argv0';
const PURPOSE = 'toolscope.purpose';
const RISKS = 'toolscope.risks';
const HIDDEN_BY = 'toolscope.outcome_hidden_by';
export const CAUSE = 'toolscope.failure_cause';
export const EXIT_CODE = 'toolscope.exit_code';

interface Derived {
  readonly commandClass: string | null;
  readonly program: string | null;
  readonly purpose: string | null;
  readonly risks: readonly string[] | null;
  readonly hiddenBy: string | null;
}

const NOTHING: Derived = { commandClass: null, program: null, purpose: null, risks: null, hiddenBy: null };
const NO_RISKS = listText([]);

function fromCommand(tool: string | null, command: string, attributes: Attributes): Derived {
  const meaning = meaningOf(command, tool === BASH ? 'bash' : 'powershell');
  const isInBackground = meaning.doesWork && truth(detailOf(attributes, 'run_in_background'));
  const derived: Derived = isInBackground ? { ...meaning, hiddenBy: 'background' } : meaning;
  const { risks: inDropped } = fromArchive(attributes);
  return inDropped ? { ...derived, risks: [...new Set([...(derived.risks ?? []), ...inDropped])] } : derived;
}

/** The risks that show only in what is dropped of a command, such as the script in a here-document. */
export function risksInDropped(tool: string | null, sent: string | null): readonly string[] {
  const kept = tool === BASH && sent && withoutDocuments(sent);
  if (!kept || kept === sent) return [];
  const { risks } = meaningOf(maskCommand(kept));
  return meaningOf(sent).risks?.filter((risk) => !risks?.includes(risk)) ?? [];
}

function fromSubject(tool: string | null, subject: string): Derived {
  if ((tool === 'Read' || tool === 'Grep') && holdsSecrets(subject)) return { ...NOTHING, risks: ['reads_secrets'] };
  const writesSettings = /Edit|Write/.test(tool ?? '') && isClaudeSettings(subject);
  return { ...NOTHING, risks: writesSettings ? ['changes_permissions'] : [] };
}

function fromText(tool: string | null, command: string | null, attributes: Attributes): Derived | undefined {
  if (isShell(tool)) return command === null ? undefined : fromCommand(tool, command, attributes);
  const subject = subjectOf(attributes);
  return subject === null ? undefined : fromSubject(tool, subject);
}

function fromArchive(attributes: Attributes): Derived {
  const risks = attributes.get(RISKS);
  const commandClass = label(attributes.get(CLASS));
  if (risks === undefined && commandClass === null) return NOTHING;
  return {
    commandClass,
    program: label(attributes.get(PROGRAM)),
    purpose: label(attributes.get(PURPOSE)),
    risks: typeof risks === 'string' ? (risks.match(/\w{1,30}/g)?.slice(0, 20) ?? []) : null,
    hiddenBy: label(attributes.get(HIDDEN_BY)),
  };
}

/** Gives a part, which has its tool and command, its class, purpose and risks. */
export function readMeaning(part: Part, attributes: Attributes): void {
  const { tool_name: tool } = part;
  const derived = fromText(tool, part.command, attributes) ?? fromArchive(attributes);
  const leavesSandbox = isShell(tool) && truth(detailOf(attributes, 'dangerouslyDisableSandbox'));
  const risks = leavesSandbox ? [...(derived.risks ?? []), 'leaves_sandbox'] : derived.risks;
  part.purpose = derived.purpose;
  part.risks = risks && (risks.length > 0 ? listText(risks) : NO_RISKS);
  part.outcome_hidden_by = derived.hiddenBy;
  part.bash_command_class = known(attributes.get('bash_command_class'));
  part.bash_argv0 = known(attributes.get('bash_argv0'));
  if (part.bash_command_class !== null || !isShell(tool)) return;
  part.bash_command_class = derived.commandClass;
  part.bash_argv0 ??= derived.program;
  part.is_derived = derived.commandClass !== null;
}

function failureIn(attributes: Attributes) {
  const output = attributes.get('error');
  if (typeof output !== 'string') return undefined;
  return failureOf(label(attributes.get('tool_name')), commandOf(attributes), output);
}

/** Gives a part that failed its cause and exit code. */
export function readFailure(part: Part, attributes: Attributes): void {
  if (part.success !== false) return;
  const failure = failureIn(attributes);
  const code = attributes.get(EXIT_CODE);
  part.failure_cause = label(attributes.get(CAUSE)) ?? failure?.cause ?? causeInName(part.error_class ?? '');
  part.exit_code = typeof code === 'number' && Number.isSafeInteger(code) ? code : (failure?.exitCode ?? null);
}

/** Adds to `changes` what stands in for the output of a record of a call, and for its text if that is dropped. */
export function archiveDerived(attributes: Attributes, keepsCommand: boolean, changes: Changes): void {
  const set = (key: string, value: string | number | null | undefined) => {
    if (value !== null && value !== undefined) changes.set(key, value);
  };
  const losesSource = changes.has('error') || !keepsCommand;
  if (losesSource && attributes.get(CAUSE) === undefined && truth(attributes.get('success')) === false) {
    const failure = failureIn(attributes);
    set(CAUSE, failure?.cause);
    set(EXIT_CODE, failure?.exitCode);
  }
  const tool = label(attributes.get('tool_name'));
  const command = commandOf(attributes);
  const inDropped = risksInDropped(tool, command);
  if (inDropped.length > 0) set(RISKS, inDropped.join(' '));
  if (keepsCommand) return;
  const derived = fromText(tool, command && maskCommand(withoutDocuments(command, tool !== BASH)), attributes);
  if (!attributes.keys.includes('bash_command_class')) {
    set(CLASS, derived?.commandClass);
    set(PROGRAM, derived?.program);
  }
  set(PURPOSE, derived?.purpose);
  set(RISKS, derived?.risks?.concat(inDropped).join(' '));
  set(HIDDEN_BY, derived?.hiddenBy);
}
