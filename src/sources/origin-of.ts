import { LRUCache } from 'lru-cache';
import { TEAM_ATTRIBUTE } from '../calls/dimensions.ts';
import { RECORD_LIMITS } from '../calls/limits.ts';
import { type Origin, resourceJson } from '../calls/origin.ts';
import { userOf } from '../calls/person.ts';
import { remembered } from '../calls/remembered.ts';
import type { OtlpRecord, Source } from '../otlp/records.ts';
import { asText, label } from './coerce.ts';

/** The attributes that name a person, the most telling first. */
export const USER_ATTRIBUTES = ['user.email', 'enduser.id', 'user.account_id', 'user.account_uuid', 'user.id'];

const REPOSITORY_URL = 'vcs.repository.url.full';

/** The record's own attribute, else its resource's. */
export function inherited(record: OtlpRecord, key: string): string | null {
  return label(record.attributes.get(key)) ?? label(record.source.resource.get(key));
}

export const sessionOf = (record: OtlpRecord): string | null => inherited(record, 'session.id');

const resources = new LRUCache<string, string>({ maxSize: 4_000_000, sizeCalculation: (_, key) => key.length + 200 });
let last: { source: Source; resource: string } | undefined;

/** Each user's last origin. Their next record nearly always shares it, and then shares the object. */
const recentOrigins = new LRUCache<string, Origin>({ max: 5000 });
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

/** A team that the record names, as a Collector may have it do, stands for the resource's. */
function withOwnTeam(resource: string, { attributes, source }: OtlpRecord): string {
  const team = label(attributes.get(TEAM_ATTRIBUTE));
  if (team === null || team === source.resource.get(TEAM_ATTRIBUTE)) return resource;
  const key = `${team.length} ${team}${resource}`;
  if (!resources.has(key)) resources.set(key, resourceJson({ ...JSON.parse(resource), [TEAM_ATTRIBUTE]: team }));
  return resources.get(key) ?? resource;
}

/** The last two names in the path of `https://host/acme/shop` or `git@host:acme/shop.git`. */
const namesInUrl = remembered((url) => {
  const path = url.replace(/^(?:[\w+]+:\/\/[^/]*|[^/:]+:)|[?#].*/g, '').replace(/(?:\.git)?\/*$/, '');
  // Azure DevOps has `project/_git/name`.
  return (
    path
      .split('/')
      .filter((name) => name && name !== '_git')
      .slice(-2)
      .join('/') || null
  );
});

function repositoryOf(record: OtlpRecord): string | null {
  const name = inherited(record, 'vcs.repository.name');
  const owner = name && inherited(record, 'vcs.owner.name');
  if (name) return owner ? `${owner}/${name}` : name;
  const url = record.attributes.get(REPOSITORY_URL) ?? record.source.resource.get(REPOSITORY_URL);
  return typeof url === 'string' ? namesInUrl(url.slice(0, RECORD_LIMITS.label)) : null;
}

export function originOf(record: OtlpRecord): Origin {
  const resource = withOwnTeam(resourceOf(record.source), record);
  let user: string | null = null;
  for (const key of USER_ATTRIBUTES) user ??= inherited(record, key);
  user &&= userOf(user);
  const repository = repositoryOf(record);
  const entrypoint = inherited(record, 'app.entrypoint');
  const service = label(record.source.resource.get('service.name'));
  // The desktop app gives its own version as the service's.
  const ofService = service === 'claude-code-desktop' ? null : label(record.source.resource.get('service.version'));
  const version = inherited(record, 'app.version') ?? ofService;

  const origin = lastOrigin?.user === user ? lastOrigin : recentOrigins.get(user ?? '');
  lastOrigin = origin;
  if (
    origin?.resource === resource &&
    origin.repository === repository &&
    origin.entrypoint === entrypoint &&
    origin.version === version
  ) {
    return origin;
  }
  lastOrigin = { user, repository, entrypoint, version, service, resource };
  if (resource.length < 2000) recentOrigins.set(user ?? '', lastOrigin);
  return lastOrigin;
}
