import { asStored } from '../../calls/person.ts';
import type { SignOn } from '../../config/access-of.ts';
import { AGGREGATE_DIMENSIONS, type Limits } from '../../insights/asking/limits.ts';
import { Problem } from '../../runtime/problem.ts';
import { pseudonym } from '../../sources/privacy/privacy.ts';

type Claims = Readonly<Record<string, unknown>>;

/** Someone who has signed in. */
export interface Person {
  readonly user: string;
  readonly sees: SignOn['grants'][number]['sees'];
  /** Absent for one who sees everything. */
  readonly limits: Limits | undefined;
}

/** A claim's values. A name with dots also reaches into a claim, as in `realm_access.roles`. */
function valuesOf(claims: Claims, name: string): string[] {
  // Some providers let people type any address.
  if (name === 'email' && String(claims.email_verified) === 'false') return [];
  const value = claims[name] ?? name.split('.').reduce<unknown>((outer, key) => (outer as Claims)?.[key], claims);
  const values = [value].flat().filter((each) => /^(string|number|boolean)$/.test(typeof each) && each !== '');
  return values.map((each) => (name === 'email' ? String(each).toLowerCase() : String(each)));
}

/** A leading `*` stands for any start. */
function holds(claims: Claims, [name, wanted]: [string, string | string[]]): boolean {
  const patterns = [wanted].flat().map((each) => (name === 'email' ? each.toLowerCase() : each));
  const fits = (value: string) =>
    patterns.some((each) => (each[0] === '*' ? value.endsWith(each.slice(1)) : value === each));
  return valuesOf(claims, name).some(fits);
}

/** The first grant that fits decides. If it is for a team, the teams of every other such grant that fits are added. */
export function personOf(
  claims: Claims,
  { grants, user_claim, minPeople }: SignOn,
  pseudonymKey: string | null,
): Person {
  const [user] = valuesOf(claims, user_claim);
  if (!user) throw new Problem('forbidden', `your provider gave no verified "${user_claim}" for you`);
  const fitting = grants
    .map((grant) => ({
      ...grant,
      teams: [grant.team ?? [], grant.team_claim ? valuesOf(claims, grant.team_claim) : []].flat(),
    }))
    .filter(
      ({ when, sees, teams }) =>
        Object.entries(when).every((each) => holds(claims, each)) && (sees !== 'team' || teams.length > 0),
    );
  const sees = fitting[0]?.sees;
  if (!sees) throw new Problem('forbidden', `${user} has not been given access; ask whoever runs toolscope`);

  const teams = [...new Set(fitting.flatMap((grant) => grant.teams))];
  const own = pseudonymKey ? [pseudonym(user, pseudonymKey)] : asStored('user', [user]);
  const limits: Record<Person['sees'], Limits | undefined> = {
    everything: undefined,
    team: { name: null, filters: [{ dimension: 'team', values: teams }], aggregates: null },
    aggregates: { name: null, filters: [], aggregates: { by: AGGREGATE_DIMENSIONS, minPeople } },
    own: { name: null, filters: [{ dimension: 'user', values: own }], aggregates: null },
  };
  return { user, sees, limits: limits[sees] };
}
