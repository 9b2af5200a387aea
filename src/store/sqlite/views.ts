import { type FieldName, SHOWN_NAMES, TRAIT_NAMES, type TraitName } from '../../calls/fields.ts';
import { USAGE_AMOUNTS } from '../../calls/usage.ts';
import { TOOL_USE_ID, teamOf } from './reading/conditions.ts';

const inView = (name: FieldName) => `${TRAIT_NAMES.includes(name as TraitName) ? 't' : 'c'}.${name}`;

const timeAs = (name: string, column: string) =>
  `strftime('%Y-%m-%dT%H:%M:%fZ', ${column} / 1000.0, 'unixepoch') AS ${name}, ${column} AS ${name}_ms`;
const ORIGIN = `o.user, ${teamOf('o')} AS team, o.repository, o.entrypoint, o.version, o.service, o.resource`;

/** Public and stable: docs/sql.md. They use nothing that the stock sqlite3 shell lacks. */
export const VIEWS = {
  tool_calls: `SELECT ${timeAs('time', 'c.time')}, s.session_id, ${TOOL_USE_ID} AS tool_use_id,
      ${SHOWN_NAMES.map(inView).join(', ')}, ${ORIGIN}
    FROM calls c JOIN traits t ON t.id = c.traits JOIN origins o ON o.id = c.origin LEFT JOIN sessions s ON s.id = c.session`,
  model_usage: `SELECT ${timeAs('time', 'u.time')}, s.session_id, CASE WHEN key NOT GLOB '#*' THEN key END AS request_id,
      m.model, agent_id, is_request > 0 AS requests, ${USAGE_AMOUNTS}, ${ORIGIN}
    FROM usage u JOIN models m ON m.id = u.model JOIN origins o ON o.id = u.origin LEFT JOIN sessions s ON s.id = u.session`,
  client_sessions: `SELECT session_id, ${timeAs('start_time', 'first_time')}, ${timeAs('end_time', 'last_time')}, ${ORIGIN}
    FROM sessions s JOIN origins o ON o.id = s.origin`,
};
