import { caseless } from '../../calls/person.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { OtlpRecord } from '../../otlp/records.ts';
import { asText } from '../coerce.ts';
import { attributeKinds, LOGIN, MACHINE } from './attribute-kinds.ts';

/** Each personal id of a record and its resource, as `attribute` and caseless `id`, in one order. */
export type Sender = readonly (readonly [attribute: string, id: string])[];

/** Claude Code's `user.id` is that of an installation. */
const INSTALLATION = 'user.id';
const isOfMachine = (attribute: string) => attribute === INSTALLATION || MACHINE.test(attribute);
/** Two of these are two people. */
const namesOne = (attribute: string) => /email$|^enduser[._]id$/i.test(attribute) || LOGIN.test(attribute);
/** As `manager.email` and `team_email`, which are not the sender's. */
const OF_ANOTHER = /manager|lead|supervisor|approver|reviewer|team|group|department|org|billing|support|contact/i;
/** Unlike a login such as `root`, these are given to one person, though people may pass them on. */
const ISSUED = /email$|^enduser[._]id$|account[._](?:id|uuid)$/i;

const idsIn = (attributes: Attributes) =>
  attributeKinds(attributes.keys).flatMap((kind, index) => {
    const attribute = attributes.keys[index] as string;
    const id = kind === 'personal' && !OF_ANOTHER.test(attribute) && asText(attributes.at(index));
    return id ? [[attribute, caseless(id)] as const] : [];
  });

export const senderOf = ({ attributes, source }: OtlpRecord): Sender =>
  [...idsIn(attributes), ...idsIn(source.resource)].sort();

export const canNameUser = (attribute: string): boolean => ISSUED.test(attribute) || attribute === INSTALLATION;

export const isAnonymous = (sender: Sender): boolean => sender.every(([attribute]) => isOfMachine(attribute));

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
    const tellsApart = namesOne(attribute) || (ISSUED.test(attribute) && isMachine(id, users));
    if (tellsApart && values.size > 1 && ![...values].every((value) => named.has(value))) return [...values].sort();
  }
  const machines = machinesOfLogin(id, users);
  if (machines.length > 1 && !machines.every((each) => named.has(each))) return machines.map((each) => `on ${each}`);
  const known = users.filter((sender) => !isAnonymous(sender) && !hasAny(sender, without(named, id)));
  const name = known.flat().find(([attribute]) => !isOfMachine(attribute))?.[1];
  return name !== undefined && users.some(isAnonymous) ? [name, 'someone without a name'] : undefined;
}

/** A login such as `root` is another person's on each machine, unless an issued id shows that they are one. */
function machinesOfLogin(id: string, users: readonly Sender[]): string[] {
  const isLogin = users.flat().every(([attribute, value]) => value !== id || LOGIN.test(attribute));
  const isOne = users.every((sender) => sender.some(([attribute]) => ISSUED.test(attribute)));
  return isLogin && !isOne ? [...(valuesOf(users).get(INSTALLATION) ?? [])].sort() : [];
}

const without = (ids: ReadonlySet<string>, id: string) => new Set([...ids].filter((each) => each !== id));

const isMachine = (id: string, senders: readonly Sender[]) =>
  senders.flat().some(([attribute, value]) => value === id && isOfMachine(attribute));

/**
 * The ids that stand beside the `named` ones and are that person's alone: no other record with such an id shows
 * another person or machine. Two people on one machine can look alike, so a machine's id or a login is never one.
 */
export function ownIds(named: ReadonlySet<string>, senders: readonly Sender[]): Set<string> {
  const own = valuesOf(senders.filter((sender) => hasAny(sender, named)));
  const isTheirsAlone = (id: string) =>
    [...valuesOf(senders.filter((sender) => !hasAny(sender, named) && hasAny(sender, new Set([id]))))]
      // A Collector stamps its own host on what it passes on.
      .filter(([attribute]) => !/^host/i.test(attribute))
      .every(([attribute, values]) => {
        const theirs = own.get(attribute);
        return theirs ? [...values].every((value) => theirs.has(value)) : values.size === 1;
      });
  const issued = [...own].flatMap(([attribute, values]) => (ISSUED.test(attribute) ? [...values] : []));
  return new Set([...named, ...issued.filter(isTheirsAlone)]);
}
