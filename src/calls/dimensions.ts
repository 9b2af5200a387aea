import { FIELDS, type Field, type FieldName, fieldOf, type NameOf, SHOWN_NAMES, type ShownName } from './fields.ts';

/** Who and where. Every record has these, and they seldom change within a session. */
export const ORIGIN_DIMENSIONS = {
  user: 'The email, else enduser.id, else the account, else the anonymous id',
  repository: 'vcs.owner.name/vcs.repository.name',
  entrypoint: 'How the client was started, such as cli or sdk-cli',
  version: 'The version of the client',
  service: 'service.name',
} as const;

type ShownAs<Type> = Extract<NameOf<{ type: Type }>, ShownName>;
type MemberName = (typeof FIELDS)[NameOf<{ type: 'list' }>]['member'];
export type TraitDimension = ShownAs<'trait'> | MemberName;

/** The field behind each dimension. Their names differ only for a list. */
const DIMENSION_FIELDS = new Map(SHOWN_NAMES.map((name) => [fieldOf(name).member ?? name, name]));

const described = (...types: Field['type'][]) =>
  Object.fromEntries(
    [...DIMENSION_FIELDS]
      .filter(([, name]) => types.includes(FIELDS[name].type))
      .map(([dimension, name]) => [dimension, FIELDS[name].description]),
  );

export const TRAIT_DIMENSIONS = described('trait', 'list') as Record<TraitDimension, string>;

/** Ids, with too many values to summarise in advance. */
export const ID_DIMENSIONS = {
  session_id: 'The session',
  ...(described('id') as Record<ShownAs<'id'>, string>),
  tool_use_id: 'The id that the model gave the call',
};

const TEAM = { team: 'The team in the roster, else resource.team.id' } as const;

export const CALL_DIMENSIONS = { ...TRAIT_DIMENSIONS, ...ORIGIN_DIMENSIONS, ...TEAM, ...ID_DIMENSIONS };
export const RECORD_DIMENSIONS = { ...ORIGIN_DIMENSIONS, ...TEAM, session_id: ID_DIMENSIONS.session_id };
export const USAGE_DIMENSIONS = { model: 'The model', ...RECORD_DIMENSIONS };

export const RESOURCE_PREFIX = 'resource.';
export const TEAM_ATTRIBUTE = 'team.id';

export type OriginDimension = keyof typeof ORIGIN_DIMENSIONS;
export type Dimension = keyof typeof CALL_DIMENSIONS | 'model' | `resource.${string}`;

export const ORIGIN_NAMES = Object.keys(ORIGIN_DIMENSIONS) as OriginDimension[];

/** Whether a dimension's value follows from the origin alone. */
export function isOfOrigin(dimension: Dimension): boolean {
  return Object.hasOwn(ORIGIN_DIMENSIONS, dimension) || dimension === 'team' || dimension.startsWith(RESOURCE_PREFIX);
}

/** The entry of the field behind a dimension, if there is one. */
export function fieldBehind(dimension: string): Field | undefined {
  const name = DIMENSION_FIELDS.get(dimension);
  return name && fieldOf(name);
}

/**
 * The list whose members a dimension names. A filter selects the calls that have any of its values, and null those
 * that have no member. Stores group by the whole list.
 */
export const listBehind = (dimension: string): FieldName | undefined =>
  fieldBehind(dimension)?.type === 'list' ? DIMENSION_FIELDS.get(dimension) : undefined;
