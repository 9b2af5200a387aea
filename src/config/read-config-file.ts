import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { invalid } from '../runtime/problem.ts';
import { OPTIONS, type OptionName, type OptionSchema } from './options.ts';

/** A file that a user named, as text: UTF-8, or UTF-16 as Windows writes it. A byte order mark is dropped. */
export function readText(file: string, { fatal = true } = {}): string {
  try {
    const bytes = readFileSync(file);
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    return new TextDecoder(encoding, { fatal }).decode(bytes);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = {
      ENOENT: 'does not exist',
      EISDIR: 'is a folder',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'is not UTF-8 text; save it as UTF-8',
    };
    throw invalid(`${file} ${causes[code] ?? `cannot be read (${code})`}`);
  }
}

/** At any depth, a path is relative to the file. Within a section, one text needs no list. */
function settled(value: unknown, schema: OptionSchema, file: string): unknown {
  const { argument, properties, patternProperties = {} } = schema;
  if (typeof value === 'string')
    return argument === 'file' || argument === 'folder' ? resolve(dirname(file), value) : value;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).map(([key, each]) => {
    const inner = properties?.[key] ?? Object.values(patternProperties)[0] ?? {};
    return [key, inner.type === 'array' && typeof each === 'string' ? [each] : settled(each, inner, file)];
  });
  return Object.fromEntries(entries);
}

/** The keys of a YAML file, not yet validated. A key may be spelled like its flag, and one without a value is absent. */
export function readConfigFile(file: string): Record<string, unknown> {
  // The parser takes no lone CR for a line break, so a first comment would swallow the whole file.
  const document = parseDocument(readText(file).replace(/\r\n?/g, '\n'), { prettyErrors: true });
  const [error] = document.errors;
  // Only the first line: the rest quotes the file, which may hold secrets.
  if (error) throw invalid(`${file}: ${error.message.split('\n')[0]?.replace(/:$/, '')}`);
  const keys: unknown = document.toJS() ?? {};
  if (typeof keys !== 'object' || Array.isArray(keys))
    throw invalid(`${file} must hold keys and values, as in "http_port: 4318"`);
  const entries = Object.entries(keys as object).flatMap(([key, value]) => {
    const name = key.replaceAll('-', '_');
    return value === null ? [] : [[name, settled(value, (OPTIONS[name as OptionName] ?? {}) as OptionSchema, file)]];
  });
  return Object.fromEntries(entries);
}
