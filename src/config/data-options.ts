import Type from 'typebox';

const days = (description: string) =>
  Type.Optional(Type.Integer({ minimum: 1, maximum: 36_500, argument: 'days', description }));

/** What is kept, about whom, and for how long. */
export const DATA_OPTIONS = {
  drop_commands: Type.Optional(
    Type.Boolean({
      description: 'Store no command text; its class is kept. A database keeps to this until it is set to false',
    }),
  ),
  keep_commands_in: Type.Optional(
    Type.Array(Type.String({ minLength: 1 }), {
      argument: 'owner/name',
      description: 'Store command text only from this repository; may be repeated',
    }),
  ),
  keep_attributes: Type.Optional(
    Type.Array(Type.String({ minLength: 1 }), {
      argument: 'name',
      description: 'Store the text of this attribute of your own, masked; acme.* names several; may be repeated',
    }),
  ),
  pseudonymize: Type.Boolean({
    default: false,
    description: 'Replace every personal id with a keyed hash. A database keeps to this from then on',
  }),
  pseudonym_key: Type.Optional(
    Type.String({
      minLength: 16,
      argument: 'secret',
      description: 'Pseudonymize with this key (default: one made beside the database)',
    }),
  ),
  roster: Type.Optional(
    Type.String({ minLength: 1, argument: 'file', description: 'A CSV file with the columns user and team' }),
  ),
  retain_commands_days: days('Remove command text after this many days (default: never)'),
  retain_calls_days: days('Remove records and calls after this many days; daily rollups stay (default: never)'),
};
