import { type Effect, each, REMOVE_ANYTHING } from '../../../calls/sdk/effects.ts';
import { looksLikePath } from '../../../calls/sdk/subjects.ts';
import { wordsOf } from '../../../shell/words-of.ts';
import { valuesOf } from './arguments.ts';

const OUTPUT_OPTION = /^(?:-o|--?(?:out|output|outfile|dest|save|export|result)(?:[-_](?:file|path|dir|to))?)$/;
const WRITES_ITS_LAST = wordsOf('ffmpeg convert magick sox pdftotext pdfunite wkhtmltopdf weasyprint ssconvert');
/** `clean_tmp.sh` removes files; `clean_orders.py` is about data. */
const TIDIES =
  /(?<![a-z])(?:(?:dist)?clean(?:up|(?![_-](?!up|te?mp|cache|old|build|all|logs?|files)))|purge|prune|delete|remove|reset|teardown|wipe|(?:log)?rotate|rimraf|rm|mv|move|rename)(?![a-z])/i;

/** What a program that we do not know probably does to the paths among its arguments. */
export function guessedEffects(program: string, args: readonly string[]): Effect[] {
  const paths = args.map((arg) => arg.replace(/^--?[\w-]+=/, '')).filter(looksLikePath);
  const outputs = valuesOf(args, program === 'pg_dump' ? /^(?:-f|--file)$/ : OUTPUT_OPTION);
  const made = WRITES_ITS_LAST.has(program) ? paths.slice(-1) : outputs.filter((path) => /^[\w./~-]+$/.test(path));
  const words = [program, ...args.filter((arg) => !looksLikePath(arg))].join(' ');
  if (made.length === 0 && TIDIES.test(words)) return [...each('name', paths), REMOVE_ANYTHING];
  const isOutput = new Set(made);
  const read = paths.filter((path) => !isOutput.has(path));
  if (args.includes('--dry-run') || args.includes('--help')) return each('name', paths);
  return [
    ...each('read', read),
    ...each(
      'make',
      made.filter((path) => looksLikePath(path) || /^(?:gcc|g\+\+|cc|clang|go|rustc)$/.test(program)),
    ),
  ];
}
