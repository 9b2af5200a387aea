import { WireReader } from '../../../otlp/protobuf/wire-reader.ts';
import type { Damage } from '../../contract.ts';
import { DAMAGE } from '../../own-documents.ts';
import type { Connection } from '../connection.ts';
import { decompress } from './chunk-packing.ts';

const DESCRIBE = 'SELECT name, first_time AS first, last_time AS last, records FROM archive WHERE id = ?';
/** For how long a chunk is named after it was removed. */
const NAMED_MS = 7 * 86_400_000;
const LOOK_MS = 40;

/** The damaged chunks that each connection has come across, and how far it has looked for more. */
const found = new WeakMap<Connection, { ids: Set<number>; lookedTo: number }>();

function foundBy(connection: Connection) {
  const own = found.get(connection) ?? { ids: new Set<number>(), lookedTo: 0 };
  found.set(connection, own);
  return own;
}

/** Undefined if the body cannot be unpacked, or is cut off. */
export function wholeRequest(body: Buffer, isPacked: boolean): Buffer | undefined {
  try {
    const request = isPacked ? decompress(body) : body;
    const reader = new WireReader(request);
    while (reader.next());
    return request.length > 0 ? request : undefined;
  } catch {
    return undefined;
  }
}

/** A writer removes the chunk, since what retention or `forget` should take from it could not be taken otherwise. */
export function noteDamage(connection: Connection, id: number): void {
  if (connection.db.readonly || !connection.db.inTransaction) return void foundBy(connection).ids.add(id);
  const body = JSON.stringify(connection.prepare<Damage>(DESCRIBE).get(id));
  connection.prepare('INSERT OR REPLACE INTO documents VALUES (?, ?, ?)').run(DAMAGE.kind, `${Date.now()} ${id}`, body);
  connection.prepare('DELETE FROM archive WHERE id = ?').run(id);
}

/** Those that are known. Each call reads on through the archive for a moment, by `read`, to find more. */
export function damagedChunks(connection: Connection, read: (id: number) => unknown): Damage[] {
  const own = foundBy(connection);
  const next = () =>
    connection.row<[number]>('SELECT id FROM archive WHERE id > ? ORDER BY id LIMIT 1', own.lookedTo)?.[0] ?? 0;
  const end = performance.now() + LOOK_MS;
  do {
    own.lookedTo = next();
    read(own.lookedTo);
  } while (own.lookedTo > 0 && performance.now() < end);
  const suspects = [...own.ids];
  own.ids.clear();
  for (const id of suspects) read(id);
  const removed = connection
    .prepare<{ body: string }>('SELECT body FROM documents WHERE kind = ? AND id > ?')
    .all(DAMAGE.kind, `${Date.now() - NAMED_MS}`);
  return [
    ...[...own.ids].map((id) => connection.prepare<Damage>(DESCRIBE).get(id) as Damage),
    ...removed.map(({ body }) => JSON.parse(body)),
  ];
}
