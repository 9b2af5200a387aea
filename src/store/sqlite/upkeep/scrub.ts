import { entryOf } from '../../../sources/entry.ts';
import type { Privacy } from '../../../sources/privacy/privacy.ts';
import { Scrubber } from '../../../sources/privacy/scrubber.ts';
import { ALL_TIME } from '../../contract.ts';
import type { Connection } from '../connection.ts';
import { Seen } from '../writing/seen.ts';
import { chunksIn, editChunk } from './edit-archive.ts';

/** Makes each archived record what it would be if it arrived today, inside the caller's transaction. */
export function scrubArchive(connection: Connection, privacy: Privacy): void {
  const scrubber = new Scrubber(privacy);
  const seen = new Seen(connection);
  for (const chunk of chunksIn(connection, ALL_TIME)) {
    editChunk(connection, chunk, (record, { name, time, fingerprint }) => {
      const scrubbed = scrubber.scrub(record, name);
      const moved = scrubbed === record ? fingerprint : entryOf(scrubbed, name).fingerprint;
      if (moved === fingerprint) return scrubbed;
      // A retry is scrubbed before it is compared, and one that came since the upgrade is already here.
      seen.remove(time, fingerprint);
      return seen.add(time, moved) ? scrubbed : null;
    });
    seen.save();
  }
}
