import { ClickHouseError } from '@clickhouse/client';
import { Problem } from '../../runtime/problem.ts';
import { tooSlow } from '../deadline.ts';
import { faultProblem } from '../faults.ts';
import { tooManyGroups } from '../tallies/groups.ts';

const REFUSED_LOGIN = new Set(['AUTHENTICATION_FAILED', 'REQUIRED_PASSWORD', 'UNKNOWN_USER', 'WRONG_PASSWORD']);

/**
 * Any failure of a request as a Problem. ClickHouse's own words may quote the user name or stored values, so the
 * message has only the name of its error; its log has the rest.
 */
export function explain(error: unknown): Problem {
  const unavailable = (cause: string) => new Problem('unavailable', `ClickHouse ${cause}`);
  if (!(error instanceof ClickHouseError)) {
    const { code } = error as NodeJS.ErrnoException;
    return unavailable(code ? `cannot be reached (${code})` : 'gave no answer: is the URL that of its HTTP port?');
  }
  const type = error.type ?? `code ${error.code}`;
  if (REFUSED_LOGIN.has(type)) return unavailable('refused the user name or password in the URL');
  if (type === 'NOT_ENOUGH_SPACE') return faultProblem('disk_full', 'ClickHouse');
  if (type === 'TIMEOUT_EXCEEDED') return tooSlow();
  if (type === 'TOO_MANY_ROWS') return tooManyGroups();
  return Object.assign(unavailable(`refused the request (${type})`), { cause: error });
}
