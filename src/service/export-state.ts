import Type, { type Static } from 'typebox';
import Value from 'typebox/value';
import { userOf } from '../calls/person.ts';
import { textHash } from '../calls/text-hash.ts';
import type { Config } from '../config/options.ts';
import { exportLines } from '../insights/export-lines.ts';
import { invalid, Problem } from '../runtime/problem.ts';
import { type Privacy, pseudonym } from '../sources/privacy/privacy.ts';
import type { Range, StoreReader, StoreWriter } from '../store/contract.ts';
import {
  DAMAGE,
  PRIVACY_SETTINGS,
  PROBE,
  PSEUDONYM_PROOF,
  RETENTION_CLOCK,
  UNSCRUBBED,
} from '../store/own-documents.ts';
import { DAY } from '../store/tallies/time-buckets.ts';
import { obeyPrivacy } from './kept-privacy.ts';
import { withReader } from './open-configured.ts';

// What answers depend on, beside the records. Each line of it is also an empty OTLP request, which others pass over.
const VERSION = 1;
/** Each line is a commit of its own. */
const LINE_CHARACTERS = 2 ** 20;
const Document = Type.Object({ kind: Type.String(), id: Type.String(), body: Type.String() });
const Head = Type.Object({
  settings: Type.Record(Type.String(), Type.Number({ minimum: 0 })),
  roster: Type.Array(Type.Tuple([Type.String(), Type.String()])),
  watermark: Type.Integer({ minimum: 0, multipleOf: DAY }),
  documents: Type.Array(Document),
});
const State = Type.Partial(
  Type.Object({
    head: Head,
    sealed_day: Type.Object({ day: Type.Integer(), groups: Type.String(), tallies: Type.String() }),
    documents: Type.Array(Document),
  }),
);
type State = Static<typeof State>;

/** These describe the store, and not what it holds. */
const STAYING = [UNSCRUBBED.kind, RETENTION_CLOCK.kind, DAMAGE.kind, PROBE.kind];

const checksumOf = (state: unknown) => textHash(JSON.stringify(state));
const lineOf = (state: State) =>
  JSON.stringify({ resourceLogs: [], toolscope: { version: VERSION, checksum: checksumOf(state), state } });
const isOfPrivacy = ({ kind }: { kind: string }) => kind === PRIVACY_SETTINGS.kind || kind === PSEUDONYM_PROOF.kind;

/** Lines from which `import` makes a store that gives the same answers over the range. */
export async function* exportStore(store: StoreReader, range: Range, isWhole: boolean): AsyncGenerator<string> {
  const { watermark, sealedDays, documents } = await store.lasting();
  const head = {
    settings: { ...(await store.summary()).settings },
    roster: [...(await store.roster())],
    watermark: range.from < watermark ? watermark : 0,
    documents: documents.filter(isOfPrivacy),
  };
  yield lineOf({ head });
  for (const { day, groups, tallies } of sealedDays) {
    if (day * DAY < range.from || (day + 1) * DAY > range.to) continue;
    yield lineOf({ sealed_day: { day, groups, tallies: Buffer.from(tallies).toString('base64') } });
  }
  const travelling = documents.filter((each) => isWhole && !isOfPrivacy(each) && !STAYING.includes(each.kind));
  for (let from = 0, to = 0, size = 0; to < travelling.length; ) {
    size += 100 + (travelling[to++]?.body.length ?? 0);
    if (size < LINE_CHARACTERS && to < travelling.length) continue;
    yield lineOf({ documents: travelling.slice(from, to) });
    [from, size] = [to, 0];
  }
  yield* exportLines(store, range);
  if ((await store.watermark()) > Math.max(watermark, range.from))
    throw new Problem('unavailable', 'retention pruned a day while it was exported: run this again');
}

/**
 * Returns what takes each such line of one file, and resolves with the privacy for the records after it. A store that
 * already has records keeps its own settings, and `note` says where they differ.
 */
export function stateImporter(config: Config, store: StoreWriter, privacy: Privacy, note: (text: string) => void) {
  const NOTHING = { watermark: 0, sealedDays: [], documents: [] };
  let takes: { sealedDays: boolean; document(kind: string): boolean } = { sealedDays: false, document: () => false };

  async function takeHead({ settings, roster, watermark, documents }: Static<typeof Head>) {
    const own = await withReader(config, async (reader) => ({
      ...(await reader.summary()),
      roster: await reader.roster(),
      proof: (await reader.documents(PSEUDONYM_PROOF.kind))[0]?.body,
    }));
    const isNew = own.records.length === 0;
    const given = (name: string) => config[name as keyof Config] !== undefined;
    const differing = Object.entries(settings).filter(
      ([name, value]) => name in own.settings && value !== own.settings[name as keyof typeof own.settings],
    );
    const adopted = differing.filter(([name]) => isNew && !given(name));
    if (adopted.length > 0) await store.rebuild({ ...own.settings, ...Object.fromEntries(adopted) });
    for (const [name, value] of differing.filter((each) => !adopted.includes(each)))
      note(`it was exported with ${name} ${value}, and this database keeps its own, so figures may differ`);

    const proof = documents.find(({ kind }) => kind === PSEUDONYM_PROOF.kind)?.body;
    if (proof && proof !== (own.proof ?? (isNew ? proof : undefined)))
      note("its pseudonyms are of another key than this database's, so a person in both has two names");
    const { pseudonymKey: key } = privacy;
    if (isNew) {
      await store.restore({ ...NOTHING, documents: documents.filter(({ kind }) => kind === PRIVACY_SETTINGS.kind) });
      privacy = await obeyPrivacy(config, store);
      await store.restore({ ...NOTHING, documents });
    }
    const members = roster.map(([user, team]) => [key ? pseudonym(user, key) : userOf(user), team] as const);
    if (members.some(([user]) => !own.roster.has(user))) await store.setRoster(new Map([...members, ...own.roster]));

    // Stored reports may name people, and cannot be given pseudonyms.
    const isRenamed = key !== null && proof === undefined;
    await store.restore({ ...NOTHING, watermark });
    takes = { sealedDays: true, document: (kind) => isNew && !(isRenamed && /^(report|alert)_/.test(kind)) };
  }

  return async (line: unknown): Promise<Privacy> => {
    const { version, checksum, state } = { ...(line as Record<string, unknown>) };
    if (Number(version) > VERSION) throw invalid('it is from a newer toolscope: upgrade this one');
    if (!Value.Check(State, state) || checksum !== checksumOf(state))
      throw invalid('the settings or pruned day on this line were changed after the export');
    const { head, sealed_day: day, documents } = state;
    if (head) await takeHead(head);
    if (day && takes.sealedDays)
      await store.restore({ ...NOTHING, sealedDays: [{ ...day, tallies: Buffer.from(day.tallies, 'base64') }] });
    if (documents) await store.restore({ ...NOTHING, documents: documents.filter(({ kind }) => takes.document(kind)) });
    return privacy;
  };
}
