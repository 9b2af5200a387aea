import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** Each imports only from those before it. */
const LAYERS =
  'runtime otlp shell permissions calls sources store ingest insights reports config api demo service cli web'.split(
    ' ',
  );

const root = new URL('../src/', import.meta.url);
const files = readdirSync(root, { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\.tsx?$/.test(file));
const textOf = (file) => readFileSync(new URL(file, root), 'utf8');
const layerOf = (file) => LAYERS.indexOf(file.split(/[/.]/)[0]);

const imports = new Map(
  files.map((file) => [
    file,
    [...textOf(file).matchAll(/(?:^(?:import|export) (type )?[^;']*from |import\()'(\.[^']+\.tsx?)'/gm)]
      .map(([, isType, path]) => ({ isType, target: posix.join(posix.dirname(file), path) }))
      .filter(({ target }) => !target.startsWith('..')),
  ]),
);

test('each folder imports only from the layers below it', () => {
  expect(imports.get('calls/join-parts.ts')).toContainEqual({ isType: undefined, target: 'calls/part.ts' });
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  const upward = [...imports].flatMap(([file, list]) =>
    list.filter(({ target }) => layerOf(target) > layerOf(file)).map(({ target }) => `${file} → ${target}`),
  );
  expect(upward).toEqual([]);
});

test('no file loads itself through others', () => {
  const circles = [];
  const done = new Set();
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    if (path.includes(file) || done.has(file)) return;
    for (const { target, isType } of imports.get(file)) if (!isType) visit(target, [...path, file]);
    done.add(file);
  }
  for (const file of files) visit(file, []);
  expect(circles).toEqual([]);
});

test('only sources read an attribute by its name', () => {
  const readers = files.filter((file) => /(?:attributes|resource)\.get\('/.test(textOf(file)));
  expect(new Set(readers.map((file) => file.split('/')[0]))).toEqual(new Set(['sources']));
});
