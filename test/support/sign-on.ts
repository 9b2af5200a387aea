import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { afterAll, beforeAll } from 'vitest';
import { tool, traces } from './records.ts';
import { sharedService } from './shared-service.ts';

const PEOPLE = {
  sam: { groups: ['security'] },
  lee: { groups: ['payments-leads'] },
  fay: { groups: ['finance'] },
  ann: {},
  eve: { email: 'eve@elsewhere.example' },
  mal: { email: 'ann@example.com', email_verified: false },
};
const GRANTS = [
  { when: { groups: 'security' }, sees: 'everything' },
  { when: { groups: 'payments-leads' }, sees: 'team', team: 'payments' },
  { when: { groups: 'finance' }, sees: 'aggregates' },
  { when: { email: '*@example.com' }, sees: 'own' },
];
const LOGIN_PAGE =
  '<link rel="icon" href="data:,"><form><input name="login" aria-label="Login"><button>Go on</button></form>';

const newKey = () => generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey;

async function listening() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

/**
 * A real provider, and a service that trusts it, with a call each of ann and bob in payments and cat in search. Tests
 * may set `forged`, claims that replace those of each ID token; `isSignedByAnother`; and `later`, the service's clock.
 */
export function company() {
  const state = { site: '', issuer: '', forged: {}, isSignedByAnother: false, later: 0 };
  const settings = { read_token: 'all' };
  let server: Awaited<ReturnType<typeof listening>>;
  beforeAll(async () => {
    server = await listening();
    const free = await listening();
    const { port } = free.address();
    await once(free.close(), 'close');
    // Two names, so that the browser takes them for two sites.
    Object.assign(state, { site: `http://localhost:${port}`, issuer: `http://127.0.0.1:${server.address().port}` });
    const client = { client_id: 'toolscope', client_secret: 'hush' };
    const sign_on = { ...client, issuer: state.issuer, scopes: ['email', 'groups'], grants: GRANTS };
    Object.assign(settings, { http_port: port, url: state.site, sign_on });

    const key = newKey();
    const provider = new Provider(state.issuer, {
      clients: [{ ...client, redirect_uris: [`${state.site}/auth/callback`] }],
      jwks: { keys: [key.export({ format: 'jwk' })] },
      pkce: { required: () => true },
      claims: { email: ['email', 'email_verified'], groups: ['groups'] },
      features: { devInteractions: { enabled: false } },
      ttl: Object.fromEntries(['AccessToken', 'Grant', 'IdToken', 'Interaction', 'Session'].map((name) => [name, 600])),
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: `${sub}@Example.com`, ...PEOPLE[sub] }),
      }),
    });
    provider.use(async (context, next) => {
      if (context.path.startsWith('/interaction/')) {
        const accountId = context.query.login;
        if (!accountId) return void Object.assign(context, { type: 'html', body: LOGIN_PAGE });
        const grant = new provider.Grant({ accountId, clientId: client.client_id });
        grant.addOIDCScope('openid email groups');
        const result = { login: { accountId }, consent: { grantId: await grant.save() } };
        return context.redirect(await provider.interactionResult(context.req, context.res, result));
      }
      await next();
      if (!context.body?.id_token) return;
      const [head, claims] = context.body.id_token.split('.');
      const changed = { ...JSON.parse(Buffer.from(claims, 'base64url').toString()), ...state.forged };
      const signed = `${head}.${Buffer.from(JSON.stringify(changed)).toString('base64url')}`;
      const signature = sign('sha256', Buffer.from(signed), state.isSignedByAnother ? newKey() : key);
      context.body.id_token = `${signed}.${signature.toString('base64url')}`;
    });
    server.on('request', provider.callback());
  });
  afterAll(() => server.close().closeAllConnections());

  const call = (n, name, team) =>
    traces(
      [
        tool(n, {
          at: Date.now() - 60_000,
          'user.email': `${name}@example.com`,
          'session.id': name,
          full_command: `git push ${name}`,
        }),
      ],
      { 'team.id': team },
    );
  sharedService(({ send }) => send(call(1, 'ann', 'payments'), call(2, 'bob', 'payments'), call(3, 'cat', 'search')), {
    settings,
    now: () => Date.now() + state.later,
  });
  return state;
}

/** ID tokens that must sign nobody in, and a word of the reason. */
export const FORGERIES = [
  ['issuer', { iss: 'http://127.0.0.1:1' }, '"iss"'],
  ['audience', { aud: 'another-client' }, '"aud"'],
  ['expiry', { exp: Math.floor(Date.now() / 1000) - 3600 }, '"exp"'],
  ['nonce', { nonce: 'replayed' }, '"nonce"'],
];
