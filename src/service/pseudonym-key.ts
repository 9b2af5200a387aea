import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import type { Config } from '../config/options.ts';
import { readText } from '../config/read-config-file.ts';
import { storeAddress } from '../config/store-address.ts';
import { invalid } from '../runtime/problem.ts';
import { pseudonym } from '../sources/privacy/privacy.ts';
import type { StoreWriter } from '../store/contract.ts';
import { PSEUDONYM_PROOF } from '../store/own-documents.ts';
import { withReader } from './open-configured.ts';

// The key stays out of the store, so that a copy of the data cannot be matched against a list of emails. The store has
// only a proof of it, so that neither a forgotten flag nor another key can give one person two names.
const proofOf = (key: string) => JSON.stringify(pseudonym('the key of this store', key));

/** The key of the configured store, which must exist; null if it holds ids as they were sent. */
export async function pseudonymKeyOf(config: Config): Promise<string | null> {
  const [proof] = await withReader(config, (store) => store.documents(PSEUDONYM_PROOF.kind));
  if (!proof) return null;
  const file = keyFile(config);
  const key = config.pseudonym_key ?? (file && existsSync(file) ? readText(file).trim() : undefined);
  if (key !== undefined && proofOf(key) === proof.body) return key;
  const fault = key === undefined ? 'its key is missing' : 'this is not its key';
  throw invalid(
    `the database is pseudonymized, and ${fault}: ${file ? `restore ${file}, or ` : ''}give --pseudonym-key`,
  );
}

/** As `pseudonymKeyOf`, but a store that is still empty becomes pseudonymized if the settings ask for that. */
export async function settlePseudonymKey(config: Config, store: StoreWriter): Promise<string | null> {
  const known = await pseudonymKeyOf(config);
  if (known !== null || !(config.pseudonymize || config.pseudonym_key)) return known;
  const { records } = await withReader(config, (reader) => reader.summary());
  if (records.length > 0) {
    throw invalid(
      'the database already holds personal ids: `toolscope export` it, and `toolscope import --pseudonymize` that into a new one',
    );
  }
  const key = config.pseudonym_key ?? keptKey(config);
  await store.setRoster(new Map());
  await store.putDocuments([{ ...PSEUDONYM_PROOF, body: proofOf(key) }]);
  return key;
}

function keyFile(config: Config): string | undefined {
  const address = storeAddress(config);
  return address.kind === 'sqlite' ? `${address.file}.key` : undefined;
}

function keptKey(config: Config): string {
  const file = keyFile(config);
  if (!file)
    throw invalid('with this store, --pseudonymize needs TOOLSCOPE_PSEUDONYM_KEY, the same for every instance');
  if (!existsSync(file)) writeFileSync(file, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
  const key = readText(file).trim();
  if (key.length < 16) throw invalid(`${file} holds no key of 16 characters or more; remove it to have one made`);
  return key;
}
