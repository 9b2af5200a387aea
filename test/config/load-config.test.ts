import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { scratch } from '../support/scratch.ts';

function file(content) {
  const path = scratch('toolscope.yaml');
  writeFileSync(path, content);
  return path;
}

test('a flag beats a variable, which beats the file, which beats the default', () => {
  const config = file('http_port: 1\ngrpc-port: 2\nqueue_mb: 3\ndb: data/a.db\nhost:\n');
  expect(
    loadConfig(
      { config, http_port: '10' },
      { TOOLSCOPE_HTTP_PORT: '20', TOOLSCOPE_GRPC_PORT: '30', TOOLSCOPE_KEEP_CONTENT: '1' },
    ),
  ).toMatchObject({
    http_port: 10,
    grpc_port: 30,
    queue_mb: 3,
    keep_content: true,
    host: '127.0.0.1',
    db: join(dirname(config), 'data', 'a.db'),
  });
});

test.each(['\uFEFFhttp_port: 1\r\n', '# a note\nhttp_port: "1"', '{"http_port": 1}'])(
  '%j reads as a clean file does',
  (content) => {
    expect(loadConfig({ config: file(content) }, {}).http_port).toBe(1);
  },
);

test.each([
  ['htp_port: 1', /unknown key "htp_port"; choose from .*http_port/],
  ['http_port: 70000', /toolscope\.yaml: http_port must be <= 65535/],
  ['log_level: loud', /log_level must be one of debug/],
  ['a: 1\n\tb: 2', /line \d/],
  ['http_port: 1\nhttp_port: 2', /unique/],
  ['- http_port', /must hold keys and values/],
  [Buffer.from('db: café.db', 'latin1'), /not UTF-8/],
])('%j is refused with its cause', (content, cause) => {
  expect(() => loadConfig({ config: file(content) }, {})).toThrow(cause);
});

test('a bad flag or variable is named as the user gave it', () => {
  expect(() => loadConfig({ http_port: '80a' }, {})).toThrow('--http-port must be integer');
  expect(() => loadConfig({}, { TOOLSCOPE_KEEP_CONTENT: 'perhaps' })).toThrow('TOOLSCOPE_KEEP_CONTENT must be boolean');
});
