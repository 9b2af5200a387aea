import { DEFAULT_JOIN_SETTINGS, JOIN_SETTING_NAMES, type JoinSettings } from '../calls/call.ts';
import type { Config } from '../config/options.ts';
import { storeAddress } from '../config/store-address.ts';
import { invalid } from '../runtime/problem.ts';
import { extendPrograms } from '../shell/programs/table.ts';
import type { StoreReader, StoreWriter } from '../store/contract.ts';
import { whenUnlocked } from '../store/faults.ts';
import { openReader, openWriter } from '../store/open-store.ts';

/** Reads the configured store, which must exist, in this thread. */
export async function withReader<T>(config: Config, use: (store: StoreReader) => Promise<T>): Promise<T> {
  extendPrograms(config.programs);
  const store = await openReader(storeAddress(config));
  return use(store).finally(() => store.close());
}

/** The join settings that the config gives. */
export const joinSettingsIn = (config: Pick<Config, keyof JoinSettings>): Partial<JoinSettings> =>
  Object.fromEntries(JOIN_SETTING_NAMES.flatMap((name) => (config[name] === undefined ? [] : [[name, config[name]]])));

/** Creates or opens the configured store. Refuses a setting that its calls were not joined with. */
export async function openConfiguredWriter(config: Config): Promise<StoreWriter> {
  extendPrograms(config.programs);
  const wanted = joinSettingsIn(config);
  const store = await openWriter(storeAddress(config), { ...DEFAULT_JOIN_SETTINGS, ...wanted });
  if (Object.keys(wanted).length === 0) return store;
  const { settings } = await withReader(config, (reader) => reader.summary());
  const name = JOIN_SETTING_NAMES.find((each) => each in wanted && wanted[each] !== settings[each]);
  if (!name) return store;
  await store.close();
  const flag = `--${name.replaceAll('_', '-')}`;
  throw invalid(
    `the stored calls were joined with ${flag} ${settings[name]}: run \`toolscope rebuild ${flag} ${wanted[name]}\` to change it`,
  );
}

/** For a command, which unlike an export can wait for as long as another process has the store locked. */
export async function withWriter<T>(config: Config, use: (store: StoreWriter) => Promise<T>): Promise<T> {
  const store = await openConfiguredWriter(config);
  let hasWaited = false;
  const onWait = () => {
    if (!hasWaited) console.error('toolscope: waiting for another process, which has the database locked');
    hasWaited = true;
  };
  const patient =
    <Args extends unknown[], Result>(method: (...args: Args) => Promise<Result>) =>
    (...args: Args) =>
      whenUnlocked(() => method(...args), onWait);
  return use({
    ...store,
    write: patient(store.write),
    putDocuments: patient(store.putDocuments),
    setRoster: patient(store.setRoster),
    restore: patient(store.restore),
    rebuild: patient(store.rebuild),
    upgrade: patient(store.upgrade),
  }).finally(() => store.close());
}

/** For work that would be pointless on a new store, where a mistyped name should not create one. It first ends an upgrade. */
export async function withExistingWriter<T>(config: Config, use: (store: StoreWriter) => Promise<T>): Promise<T> {
  await withReader(config, async () => {});
  return withWriter(config, async (store) => {
    while (await store.upgrade());
    return use(store);
  });
}
