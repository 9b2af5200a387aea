import type { FastifyInstance, FastifyRequest } from 'fastify';
import Type from 'typebox';
import { RESOURCE_PREFIX } from '../calls/dimensions.ts';
import type { Question } from '../insights/asking/question.ts';
import { choice, several } from '../insights/asking/schemas.ts';
import { selectionParameters } from '../insights/asking/selection.ts';
import { invalid } from '../runtime/problem.ts';
import type { Answerer } from './answer.ts';
import { ErrorReply } from './errors.ts';
import { API_PREFIX, QUESTIONS } from './questions.ts';
import { rowSchemaOf } from './to-csv.ts';

const formatsOf = (question: Question): string[] => [
  'json',
  ...(rowSchemaOf(question) ? ['csv'] : []),
  ...Object.keys(question.renderings ?? {}),
];

function schemaOf(question: Question) {
  const { path, summary, dimensions, parameters, body, answer } = question;
  const isTable = rowSchemaOf(question) !== undefined;
  const own = Object.entries(parameters);
  const isInPath = ([name]: [string, unknown]) => path.split('/').includes(`:${name}`);
  const prefixes = [...(dimensions ? [RESOURCE_PREFIX] : []), ...(question.prefixes ?? [])];
  const format = Type.Optional(choice(formatsOf(question), 'Wins over the Accept header'));
  const querystring = Type.Object(
    {
      format,
      ...Object.fromEntries(own.filter((each) => !isInPath(each))),
      ...(dimensions && selectionParameters(dimensions)),
    },
    {
      additionalProperties: false,
      patternProperties: Object.fromEntries(
        prefixes.map((prefix) => [`^${prefix.replace('.', '\\.')}.+$`, several('')]),
      ),
    },
  );
  const rendered = Object.values(question.renderings ?? {}).map(({ headers }) => headers['content-type'].split(';')[0]);
  const texts = [...(isTable ? ['text/csv'] : []), ...rendered].map((type) => [type, { schema: Type.String() }]);
  const content = { 'application/json': { schema: answer }, ...Object.fromEntries(texts) };
  return {
    summary,
    ...(prefixes.length > 0 && {
      description: `Also filters by ${prefixes.map((each) => `\`${each}<key>\``).join(' and ')}.`,
    }),
    params: Type.Object(Object.fromEntries(own.filter(isInPath))),
    querystring,
    ...(body && { body }),
    response: { 200: { description: 'The answer', content }, '4xx': ErrorReply, 503: ErrorReply },
  };
}

function formatOf(question: Question, { query, headers }: FastifyRequest): string {
  const { format = headers.accept?.includes('text/csv') ? 'csv' : 'json' } = query as { format?: string };
  return formatsOf(question).includes(format) ? format : 'json';
}

function textOf(body: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(body);
  } catch {
    throw invalid('The body is not UTF-8 text; save it as UTF-8');
  }
}

/** Each route validates, asks and replies. */
export function addQuestionRoutes(app: FastifyInstance, answer: Answerer, now: () => number): void {
  for (const question of QUESTIONS) {
    const { readBody } = question;
    if (!readBody) addRoute(app, question, answer, now);
    else {
      app.register(async (scope) => {
        scope.removeAllContentTypeParsers();
        scope.addContentTypeParser('*', { parseAs: 'buffer' }, async (_: unknown, body: Buffer) =>
          readBody(textOf(body)),
        );
        addRoute(scope, question, answer, now);
      });
    }
  }
}

function addRoute(app: FastifyInstance, question: Question, answer: Answerer, now: () => number): void {
  app.route({
    method: question.body ? 'POST' : 'GET',
    url: API_PREFIX + question.path,
    schema: schemaOf(question),
    config: { appliesLimits: true },
    async handler(request, reply) {
      const gone = new AbortController();
      reply.raw.once('close', () => reply.raw.writableEnded || gone.abort());
      const { headers, body } = await answer(
        {
          path: question.path,
          query: { ...(request.query as object), ...(request.params as object) },
          body: request.body,
          format: formatOf(question, request),
          now: now(),
          limits: request.limits,
          person: request.person?.user,
        },
        gone.signal,
      );
      reply.headers({ ...headers, 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
      return Buffer.from(body.buffer, body.byteOffset, body.length);
    },
  });
}
