import { LRUCache } from 'lru-cache';
import { type Origin, resourceJson } from '../calls/origin.ts';
import { userOf } from '../calls/person.ts';
import type { OtlpRecord, Source } from '../otlp/records.ts';
import { asText, label } from './coerce.ts';

/** The attributes that name a person, the most telling first. */
export const USER_ATTRIBUTES = ['user.email', 'enduser.id', 'user.account_id', 'user.account_uuid', 'user.id'];

/** The record's own attribute, else its resource's. */
export function inherited(record: OtlpRecord, key: string): string | null {
  return label(record.attributes.get(key)) ?? label(record.source.resource.get(key));
}

export const sessionOf = (record: OtlpRecord): string | null => inherited(record, 'session.id');

const resources = new LRUCache<string, string>({ maxSize: 4_000_000, sizeCalculation: (_, key) => key.length + 200 });
let last: { source: Source; resource: string } | undefined;

/** Each user's last origin. Their next record nearly always shares it, and then shares the object. */
const recentOrigins = new Map<string | null, Origin>();
const MOST_RECENT_ORIGINS = 5000;
let lastOrigin: Origin | undefined;

function resourceOf(source: Source): string {
  if (last?.source === source) return last.resource;
  const key = source.resourceBytes.toString('latin1');
  let resource = resources.get(key);
  if (resource === undefined) {
    const values = Object.entries(source.resource.toObject());
    resource = resourceJson(Object.fromEntries(values.map(([name, value]) => [name, asText(value)])));
    resources.set(key, resource);
  }
  last = { source, resource };
  return resource;
}

export function originOf(record: OtlpRecord): Origin {
  const resource = resourceOf(record.source);
  let user: string | null = null;
  for (const key of USER_ATTRIBUTES) user ??= inherited(record, key);
  user &&= userOf(user);
  const name = inherited(record, 'vcs.repository.name');
  const owner = name && inherited(record, 'vcs.owner.name');
  const repository = owner ? `${owner}/${name}` : name;
  const entrypoint = inherited(record, 'app.entrypoint');
  const version = label(record.source.resource.get('service.version')) ?? label(record.attributes.get('app.version'));

  const origin = lastOrigin?.user === user ? lastOrigin : recentOrigins.get(user);
  lastOrigin = origin;
  if (
    origin?.resource === resource &&
    origin.repository === repository &&
    origin.entrypoint === entrypoint &&
    origin.version === version
  ) {
    return origin;
  }
  const service = label(record.source.resource.get('service.name'));
  lastOrigin = { user, repository, entrypoint, version, service, resource };
  if (recentOrigins.size >= MOST_RECENT_ORIGINS) recentOrigins.clear();
  if (resource.length < 2000) recentOrigins.set(user, lastOrigin);
  return lastOrigin;
}
