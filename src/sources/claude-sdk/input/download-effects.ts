import { posix } from 'node:path';
import { each } from '../../../calls/sdk/effects.ts';
import { type Rule, valuesOf } from './arguments.ts';

const fileOfUrl = (args: readonly string[]) =>
  args.filter((arg) => URL.canParse(arg)).flatMap((url) => posix.basename(new URL(url).pathname) || []);

export const curl: Rule = (args) => [
  ...each('read', valuesOf(args, /^(?:-T|--upload-file|--cacert)$/)),
  ...each(
    'read',
    args.flatMap((arg) => /^(?:\w+=)?@([^;]+)/.exec(arg)?.[1] ?? []),
  ),
  ...each('make', valuesOf(args, /^(?:-[a-zA-Z]*o|--output)$/)),
  ...each('make', args.some((arg) => /^-[a-zA-Z]*O[a-zA-Z]*$/.test(arg)) ? fileOfUrl(args) : []),
];

export const wget: Rule = (args) => {
  if (args.some((arg) => /^-[a-z]*O/.test(arg))) return each('make', valuesOf(args, /^-[a-z]*O$/));
  const [directory = '.'] = valuesOf(args, /^(?:-P|--directory-prefix)$/);
  return fileOfUrl(args).map((file) => ['make', posix.join(directory, file)]);
};
