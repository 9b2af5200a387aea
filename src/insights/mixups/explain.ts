import { posix } from 'node:path';
import type { Complaint } from '../../calls/sdk/effects.ts';
import type { StoredCall } from '../../store/contract.ts';
import type { Computer, Setting } from './computer.ts';
import type { Proof } from './files.ts';
import { packageKey } from './package-names.ts';

export const MIXUP_KINDS = [
  'file_in_other_environment',
  'package_in_other_environment',
  'variable_in_other_environment',
  'sandbox_has_no_network',
  'state_lost',
] as const;
export type MixupKind = (typeof MIXUP_KINDS)[number];

export interface Mixup {
  readonly kind: MixupKind;
  /** The path, package, variable or host. */
  readonly subject: string;
  readonly failed: StoredCall;
  /** The call that made the subject, or first read it. */
  readonly maker: StoredCall | null;
}

/** A call that found something missing, with the two computers as they were at that moment. */
export interface Scene {
  readonly call: StoredCall;
  /** It ran code that the input does not show. */
  readonly opaque: boolean;
  readonly own: Computer;
  readonly other: Computer;
}

type Cause = readonly [kind: MixupKind, proof: Proof];

const PROGRAM_DIRECTORIES = ['/usr/local/bin', '/usr/bin', '~/.local/bin', '~/bin'];

/** The mix-up behind a complaint, if there is one. `typed` is a missing path as the call wrote it. */
export function explain(scene: Scene, { lack, subject, vague }: Complaint, typed = subject): Mixup | undefined {
  const failed = scene.call;
  const mixup = (cause: Cause | undefined, about: string): Mixup | undefined =>
    cause && cause[1].call !== failed ? { kind: cause[0], subject: about, failed, maker: cause[1].call } : undefined;
  switch (lack) {
    case 'network':
      if (failed.traits.environment !== 'sandbox') return undefined;
      return { kind: 'sandbox_has_no_network', subject, failed, maker: null };
    case 'variable':
    case 'name':
      return mixup(variableCause(scene, `${lack}:${subject}`), subject);
    case 'program':
      return mixup(programCause(scene, subject), subject);
    case 'path': {
      // A program that another one cannot start is reported as a missing file.
      const program = /^(?:.*\/\.?bin\/)?([\w+-]+)$/.exec(subject)?.[1];
      const cause = fileCause(scene, typed) ?? (typed === subject ? undefined : fileCause(scene, subject));
      if (vague && cause?.[0] === 'state_lost') return undefined;
      const mayBeProgram = program !== undefined && scene.opaque;
      return mixup(cause, typed) ?? (mayBeProgram ? mixup(programCause(scene, program), program) : undefined);
    }
    case 'module': {
      const [ecosystem, name = ''] = subject.split(':');
      const file = `${name.replaceAll('.', '/')}.py`;
      const installed = mixup(packageCause(scene, `${ecosystem}:${packageKey(name)}`), name);
      if (installed || ecosystem !== 'python') return installed;
      // On its own computer, a module's file may well be there and not on the search path.
      const cause = fileCause(scene, file);
      return cause?.[0] === 'file_in_other_environment' ? mixup(cause, file) : undefined;
    }
  }
}

function fileCause({ own, other }: Scene, typed: string): Cause | undefined {
  const path = own.resolve(typed);
  if (path.startsWith('?')) return undefined;
  const here = own.files.find(path);
  if (here) {
    own.files.lose(path);
    return here.isMade ? ['state_lost', here] : undefined;
  }
  const { beforeRestart } = own.shell;
  const leftBehind = beforeRestart === undefined ? undefined : own.files.find(own.resolve(typed, beforeRestart));
  if (leftBehind) return ['state_lost', leftBehind];

  // A model that takes the two for one also takes them to be in one directory.
  for (const candidate of new Set([path, other.resolve(typed)])) {
    const above = other.files.findAbove(candidate);
    const there = other.files.find(candidate) ?? (above && !own.files.knew(above.path) ? above : undefined);
    if (!there || there.isLost || candidate.startsWith('?')) continue;
    const isOwnDoing = own.files.knew(path) && !own.files.removedAt(path);
    const isElsewhereHere = candidate !== path && own.files.find(candidate);
    if (!isOwnDoing && !isElsewhereHere && there.tick > own.files.removedAt(path))
      return ['file_in_other_environment', there];
  }
  return undefined;
}

function programCause(scene: Scene, name: string): Cause | undefined {
  const installed = packageCause(scene, `program:${packageKey(name)}`);
  if (installed) return installed;
  const paths = PROGRAM_DIRECTORIES.map((directory) => posix.join(directory, name));
  if (paths.some((path) => scene.own.files.knew(path))) return undefined;
  const copied = paths.map((path) => scene.other.files.find(path)).find((file) => file?.isMade);
  return copied && ['package_in_other_environment', copied];
}

function packageCause({ call, own, other }: Scene, key: string): Cause | undefined {
  const here = own.packages.get(key);
  if (here?.verb !== 'install') return elsewhere('package_in_other_environment', here, other.packages.get(key));
  // A shell that has kept running and lacks its package has the wrong interpreter or directory.
  return call.traits.environment === 'sandbox' || own.hasRestartedSince(here) ? ['state_lost', here] : undefined;
}

function variableCause({ call, opaque, own, other }: Scene, key: string): Cause | undefined {
  const here = own.variables.get(key);
  if (!here || here.verb === 'unset') return elsewhere('variable_in_other_environment', here, other.variables.get(key));
  // Two tools are two processes, and a variable that was not exported never reaches a program.
  const wasInReach = here.call.traits.tool_name === call.traits.tool_name && (here.verb !== 'assign' || !opaque);
  return wasInReach || own.hasRestartedSince(here) ? ['state_lost', here] : undefined;
}

function elsewhere(kind: MixupKind, removal: Setting | undefined, there: Setting | undefined): Cause | undefined {
  const isThere = there && there.verb !== 'uninstall' && there.verb !== 'unset';
  return isThere && there.tick > (removal?.tick ?? 0) ? [kind, there] : undefined;
}
