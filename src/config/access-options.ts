import Type from 'typebox';

const list = (argument: string, description: string) =>
  Type.Optional(Type.Array(Type.String(), { argument, description }));
const file = (description: string) => Type.Optional(Type.String({ minLength: 1, argument: 'file', description }));

const LimitedToken = Type.Object(
  {
    token: Type.String(),
    name: Type.Optional(Type.String()),
    filter: Type.Optional(
      Type.Record(Type.String(), Type.Union([Type.String(), Type.Array(Type.String(), { minItems: 1 })])),
    ),
    aggregates_only: Type.Optional(Type.Boolean()),
    min_people: Type.Optional(Type.Integer({ minimum: 1 })),
    extra_dimensions: Type.Optional(Type.Array(Type.String())),
  },
  { additionalProperties: false },
);

export const ACCESS_OPTIONS = {
  ingest_token: list('token', 'Lets its bearer send telemetry; may be repeated'),
  read_token: list('token', 'Lets its bearer read everything; may be repeated'),
  limited_tokens: Type.Optional(
    Type.Array(LimitedToken, { description: 'Read tokens for a filter or for aggregates' }),
  ),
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
