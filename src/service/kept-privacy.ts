import type { Config } from '../config/options.ts';
import { privacyOf } from '../config/privacy-of.ts';
import { storeAddress } from '../config/store-address.ts';
import { invalid } from '../runtime/problem.ts';
import { DEFAULT_PRIVACY, type Privacy } from '../sources/privacy/privacy.ts';
import type { StoreReader, StoreWriter } from '../store/contract.ts';
import { openReader } from '../store/open-store.ts';
import { PRIVACY_SETTINGS, UNSCRUBBED } from '../store/own-documents.ts';
import { withReader } from './open-configured.ts';
import { settlePseudonymKey } from './pseudonym-key.ts';

/** What a store may hold. It is kept with the store, so that no writer stores more by lacking a flag. */
type Kept = Required<Omit<Privacy, 'pseudonymKey'>>;
type Commands = Privacy['commands'];

const keptOf = ({ keepContent, keepAttributes = [], commands }: Privacy): Kept => ({
  keepContent,
  keepAttributes,
  commands,
});
const DEFAULTS = keptOf(DEFAULT_PRIVACY);

async function readKept(store: StoreReader): Promise<Kept | undefined> {
  const [kept] = await store.documents(PRIVACY_SETTINGS.kind, PRIVACY_SETTINGS);
  return kept && { ...DEFAULTS, ...JSON.parse(kept.body) };
}

/** What the settings ask for. Command text that was dropped stays so, until they say otherwise. */
function askedOf(config: Config, kept: Kept): Kept {
  const asked = keptOf(privacyOf(config, null));
  return (config.keep_commands_in ?? config.drop_commands) === undefined
    ? { ...asked, commands: kept.commands }
    : asked;
}

function inBoth(first: Commands, second: Commands): Commands {
  if (typeof first === 'boolean') return first && second;
  return typeof second === 'boolean' ? second && first : first.filter((each) => second.includes(each));
}

/** What both allow. */
const narrowest = (first: Kept, second: Kept): Kept => ({
  keepContent: first.keepContent && second.keepContent,
  keepAttributes: first.keepAttributes.filter((name) => second.keepAttributes.includes(name)),
  commands: inBoth(first.commands, second.commands),
});

/** A clause for each setting. */
export function describePrivacy({
  keepContent,
  keepAttributes = [],
  commands,
}: Omit<Privacy, 'pseudonymKey'>): string[] {
  const where = typeof commands === 'boolean' ? 'stored' : `stored only from ${[...commands].sort().join(', ')}`;
  return [
    `command text is ${commands ? where : 'dropped'}`,
    `content is ${keepContent ? 'stored' : 'dropped'}`,
    `keep_attributes is ${[...keepAttributes].sort().join(', ') || 'empty'}`,
  ];
}

function differences(before: Kept, after: Kept): [before: string, after: string][] {
  const earlier = describePrivacy(before);
  return describePrivacy(after).flatMap((clause, index) =>
    clause === earlier[index] ? [] : [[earlier[index] as string, clause]],
  );
}

/** For the main service, whose settings become the store's. `show` takes each change. */
export async function decidePrivacy(
  config: Config,
  store: StoreWriter,
  show: (change: string) => void,
): Promise<Privacy> {
  const pseudonymKey = await settlePseudonymKey(config, store);
  const kept = await withReader(config, readKept);
  const asked = askedOf(config, kept ?? DEFAULTS);
  const changes = kept ? differences(kept, asked) : [];
  if (!kept || changes.length > 0) {
    const isNarrower = kept && differences(kept, narrowest(kept, asked)).length > 0;
    const holdsMore = isNarrower && (await withReader(config, (reader) => reader.summary())).records.length > 0;
    await store.putDocuments([
      { ...PRIVACY_SETTINGS, body: JSON.stringify(asked) },
      ...(holdsMore ? [{ ...UNSCRUBBED, body: '{}' }] : []),
    ]);
  }
  for (const [before, after] of changes) show(`privacy changed: from now on ${after} (was: ${before})`);
  return { ...asked, pseudonymKey };
}

/** For any other writer, which may drop more command text than the store does, but keep nothing more. */
export async function obeyPrivacy(config: Config, store: StoreWriter): Promise<Privacy> {
  const pseudonymKey = await settlePseudonymKey(config, store);
  const kept = await withReader(config, readKept);
  const asked = askedOf(config, kept ?? DEFAULTS);
  if (!kept) {
    if (differences(DEFAULTS, asked).length > 0)
      await store.putDocuments([{ ...PRIVACY_SETTINGS, body: JSON.stringify(asked) }]);
    return { ...asked, pseudonymKey };
  }
  if (differences(asked, narrowest(asked, kept)).length > 0) {
    throw invalid(
      `these settings keep more than the database does (${describePrivacy(kept).join('; ')}): start \`toolscope serve\` with them first`,
    );
  }
  return { ...kept, commands: asked.commands, pseudonymKey };
}

const LOOK_EVERY_MS = 2000;

/** Hands a worker what the main service decides later, until the function that it returns is called. */
export async function followPrivacy(config: Config, first: Privacy, apply: (privacy: Privacy) => void) {
  const store = await openReader(storeAddress(config));
  let last = JSON.stringify(first);
  let looking: Promise<unknown> | undefined;
  const look = async () => {
    const kept = (await readKept(store)) ?? DEFAULTS;
    const privacy = { ...first, ...kept, commands: inBoth(kept.commands, askedOf(config, kept).commands) };
    if (JSON.stringify(privacy) !== last) apply(privacy);
    last = JSON.stringify(privacy);
  };
  const timer = setInterval(() => {
    // A store that cannot be read cannot be written either.
    looking ??= look()
      .catch(() => {})
      .then(() => {
        looking = undefined;
      });
  }, LOOK_EVERY_MS).unref();
  return async () => {
    clearInterval(timer);
    await looking;
    await store.close();
  };
}
