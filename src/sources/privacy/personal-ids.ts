import { caseless } from '../../calls/person.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { OtlpRecord } from '../../otlp/records.ts';
import { asText } from '../coerce.ts';
import { attributeKinds } from './attribute-kinds.ts';

/** Each personal id of a record and its resource, as `attribute` and caseless `id`, in one order. */
export type Sender = readonly (readonly [attribute: string, id: string])[];

/** Claude Code's `user.id` is that of an installation. */
const OF_MACHINE = /^(?:user\.id|device\.id|host\..*)$/;
/** Two of these are two people. */
const NAMES_ONE = /email$|^enduser[._]id$|^process\.owner$/i;
/** Unlike a login such as `root`, these are given to one person, though people may pass them on. */
const ISSUED = /email$|^enduser[._]id$|account[._](?:id|uuid)$/i;

const idsIn = (attributes: Attributes) =>
  attributeKinds(attributes.keys).flatMap((kind, index) => {
    const id = kind === 'personal' && asText(attributes.at(index));
    return id ? [[attributes.keys[index] as string, caseless(id)] as const] : [];
  });

export const senderOf = ({ attributes, source }: OtlpRecord): Sender =>
  [...idsIn(attributes), ...idsIn(source.resource)].sort();

export const canNameUser = (attribute: string): boolean => ISSUED.test(attribute) || attribute === 'user.id';

export const isAnonymous = (sender: Sender): boolean => sender.every(([attribute]) => OF_MACHINE.test(attribute));

export const hasAny = (sender: Sender, ids: ReadonlySet<string>): boolean => sender.some(([, id]) => ids.has(id));

function valuesOf(senders: readonly Sender[]): Map<string, Set<string>> {
  const values = new Map<string, Set<string>>();
  for (const [attribute, id] of senders.flat()) values.set(attribute, (values.get(attribute) ?? new Set()).add(id));
  return values;
}

/** The people whom one of the `named` ids stands for, if they are several and not all named. */
export function sharersOf(id: string, named: ReadonlySet<string>, senders: readonly Sender[]): string[] | undefined {
  const users = senders.filter((sender) => hasAny(sender, new Set([id])));
  for (const [attribute, values] of valuesOf(users)) {
    const others = [...values].filter((value) => value !== id);
    const tellsApart = NAMES_ONE.test(attribute) || (ISSUED.test(attribute) && isMachine(id, users));
    if (tellsApart && others.length > 1 && !others.every((other) => named.has(other))) return others.sort();
  }
  const known = users.filter((sender) => !isAnonymous(sender) && !hasAny(sender, without(named, id)));
  const name = known.flat().find(([attribute]) => !OF_MACHINE.test(attribute))?.[1];
  return name !== undefined && users.some(isAnonymous) ? [name, 'someone without a name'] : undefined;
}

const without = (ids: ReadonlySet<string>, id: string) => new Set([...ids].filter((each) => each !== id));

const isMachine = (id: string, senders: readonly Sender[]) =>
  senders.flat().some(([attribute, value]) => value === id && OF_MACHINE.test(attribute));

/**
 * The ids that stand beside the `named` ones and are that person's alone: no other record with such an id shows
 * another person or machine. Two people on one machine can look alike, so a machine's id or a login is never one.
 */
export function ownIds(named: ReadonlySet<string>, senders: readonly Sender[]): Set<string> {
  const own = valuesOf(senders.filter((sender) => hasAny(sender, named)));
  const isTheirsAlone = (id: string) =>
    [...valuesOf(senders.filter((sender) => !hasAny(sender, named) && hasAny(sender, new Set([id]))))]
      // A Collector stamps its own host on what it passes on.
      .filter(([attribute]) => !attribute.startsWith('host.'))
      .every(([attribute, values]) => {
        const theirs = own.get(attribute);
        return theirs ? [...values].every((value) => theirs.has(value)) : values.size === 1;
      });
  const issued = [...own].flatMap(([attribute, values]) => (ISSUED.test(attribute) ? [...values] : []));
  return new Set([...named, ...issued.filter(isTheirsAlone)]);
}
