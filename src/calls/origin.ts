import { ORIGIN_NAMES, type OriginDimension } from './dimensions.ts';

/** Who sent a record, and from where. `resource` is a JSON object of text values, with sorted keys. */
export type Origin = { readonly [Name in OriginDimension]: string | null } & { readonly resource: string };

/** Equal for equal origins. */
export const originKey = (origin: Origin): string =>
  JSON.stringify([...ORIGIN_NAMES.map((name) => origin[name]), origin.resource]);

export function resourceJson(values: Record<string, string | null>): string {
  const keys = Object.keys(values).filter((key) => values[key]);
  return JSON.stringify(Object.fromEntries(keys.sort().map((key) => [key, values[key]])));
}

/** Each value from the first origin that has it. */
export function mergeOrigins(first: Origin, second: Origin): Origin {
  if (first === second) return first;
  const resource =
    first.resource === second.resource
      ? first.resource
      : resourceJson({ ...JSON.parse(second.resource), ...JSON.parse(first.resource) });
  return {
    user: first.user ?? second.user,
    repository: first.repository ?? second.repository,
    entrypoint: first.entrypoint ?? second.entrypoint,
    version: first.version ?? second.version,
    service: first.service ?? second.service,
    resource,
  };
}
