import Type from 'typebox';
import { choice } from '../insights/asking/schemas.ts';

const list = (argument: string, description: string) =>
  Type.Optional(Type.Array(Type.String(), { argument, description }));
const file = (description: string) => Type.Optional(Type.String({ minLength: 1, argument: 'file', description }));

const OneOrMore = Type.Union([
  Type.String({ minLength: 1 }),
  Type.Array(Type.String({ minLength: 1 }), { minItems: 1 }),
]);

const LimitedToken = Type.Object(
  {
    token: Type.String(),
    name: Type.Optional(Type.String()),
    filter: Type.Optional(Type.Record(Type.String(), OneOrMore)),
    aggregates_only: Type.Optional(Type.Boolean()),
    min_people: Type.Optional(Type.Integer({ minimum: 1 })),
    extra_dimensions: Type.Optional(Type.Array(Type.String())),
  },
  { additionalProperties: false },
);

const text = (description: string) => Type.String({ minLength: 1, description });

const Grant = Type.Object(
  {
    when: Type.Record(Type.String(), OneOrMore, {
      minProperties: 1,
      description: 'Claims, each of which must have one of its values',
    }),
    sees: choice(['everything', 'team', 'aggregates', 'own'], 'What such a person may read'),
    team: Type.Optional(OneOrMore),
    team_claim: Type.Optional(text('The claim that names their teams')),
  },
  { additionalProperties: false },
);

const SignOn = Type.Object(
  {
    issuer: Type.String({ pattern: '^https?://', description: "The provider's issuer, exactly as it gives it" }),
    client_id: text('As registered with the provider'),
    client_secret: Type.Optional(text('Absent for a public client')),
    client_secret_env: Type.Optional(text('The variable that holds the secret')),
    scopes: Type.Array(Type.String(), { default: ['email', 'profile'], description: 'Asked for beside openid' }),
    user_claim: Type.String({ default: 'email', description: 'The claim that equals the `user` of their telemetry' }),
    session_hours: Type.Number({
      exclusiveMinimum: 0,
      maximum: 720,
      default: 8,
      description: 'How long a sign-in lasts',
    }),
    grants: Type.Array(Grant, {
      minItems: 1,
      description: 'The first that fits a person decides; with none they get nothing',
    }),
  },
  { additionalProperties: false, description: 'People sign in to the dashboard by OpenID Connect' },
);

export const ACCESS_OPTIONS = {
  ingest_token: list('token', 'Lets its bearer send telemetry; may be repeated'),
  read_token: list('token', 'Lets its bearer read everything; may be repeated'),
  limited_tokens: Type.Optional(
    Type.Array(LimitedToken, { description: 'Read tokens for a filter or for aggregates' }),
  ),
  sign_on: Type.Optional(SignOn),
  min_people: Type.Integer({
    minimum: 1,
    default: 5,
    argument: 'count',
    description: 'The smallest group that a reader of aggregates is shown',
  }),
  allow_unauthenticated: Type.Boolean({
    default: false,
    description: 'Without tokens, serve other accounts and other machines too',
  }),
  allow_http: Type.Boolean({
    default: false,
    description: 'Send tokens and command text to an http:// address on another machine',
  }),
  allowed_host: list('name', 'A name under which the service is reached without tokens; may be repeated'),
  tls_cert: file('Serve both ports over TLS, with this PEM certificate chain'),
  tls_key: file('The PEM key of that certificate'),
  tls_client_ca: file('Require client certificates signed by one of these PEM authorities'),
};
