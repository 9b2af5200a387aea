import { createHash } from 'node:crypto';

/** Documents of this kind say what a store may hold. */
export const PRIVACY_SETTINGS = { kind: 'privacy', id: 'settings' };
/** Present while a store may hold what its privacy settings, or today's rules, would not let in. */
export const UNSCRUBBED = { kind: 'unscrubbed', id: 'archive' };
/** Shows which key made a store's pseudonyms, without giving it away. */
export const PSEUDONYM_PROOF = { kind: 'pseudonyms', id: 'key' };
export const RETENTION_CLOCK = { kind: 'retention_clock', id: 'main' };
/** One for each damaged chunk that was removed from the archive. */
export const DAMAGE = { kind: 'damaged_chunk' };
/** Written and removed to see whether a store takes writes again. */
export const PROBE = { kind: 'probe', id: 'write' };
/** One for each call of the Claude SDK in a sealed day. Later requests repeat it, and must not bring it back. */
export const SEALED_SDK_CALL = {
  kind: 'sealed_sdk_call',
  idOf: (session: string | null, key: string) =>
    createHash('sha256')
      .update(`${session || ''} ${key}`)
      .digest('base64url')
      .slice(0, 16),
};
