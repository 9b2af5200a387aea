import { OPTIONS, type OptionName, type OptionSchema } from '../../config/options.ts';
import { serviceUrl } from '../../config/service-url.ts';
import { storeAddress } from '../../config/store-address.ts';
import { clientSettings } from '../../sources/claude-code/client-settings.ts';
import { settingsText } from '../../sources/claude-code/settings-text.ts';
import { describeStore } from '../../store/open-store.ts';
import { command } from '../command.ts';
import { withOwnToken } from '../own-token.ts';
import { untilStopped } from '../until-stopped.ts';

/** A setting with neither an `argument` nor a truth value is too deep for a flag. */
const isFlag = (name: OptionName) => {
  const { type, argument } = OPTIONS[name] as OptionSchema;
  return type === 'boolean' || argument !== undefined;
};

export const serve = command({
  name: 'serve',
  summary: 'Receive telemetry, and serve the API and the dashboard',
  options: (Object.keys(OPTIONS) as OptionName[]).filter(isFlag),
  async run(given) {
    const [config, tokenNote] = withOwnToken(given);
    const stopped = untilStopped();
    const { startService } = await import('../../service/start-service.ts');
    const service = await startService(config);
    const endpoint = serviceUrl({ ...config, http_port: service.httpPort });
    // Standard output often ends in a log, so it gets no token.
    const token = config.ingest_token?.length ? '<ingest token>' : undefined;
    const settings = settingsText(
      clientSettings({ endpoint, token }),
      process.platform === 'win32' ? 'powershell' : 'shell',
    );
    console.log(`toolscope is at ${endpoint} (gRPC on port ${service.grpcPort}), storing in ${describeStore(storeAddress(config))}

Paste this where you start Claude Code, or run \`toolscope setup\`:

${settings}

Then open ${endpoint}, or: curl ${endpoint}/api/v1/bash/classes${tokenNote}`);
    await stopped;
    await service.close();
  },
});
