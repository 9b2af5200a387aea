import type { Effect } from '../../../calls/sdk/effects.ts';

/** What a program does, given its arguments. */
export type Rule = (args: readonly string[]) => Effect[];

/** The arguments that are neither an option nor the value of one of `withValue`. */
export function operandsOf(args: readonly string[], withValue = ''): string[] {
  const options = withValue.split(' ');
  return args.filter((arg, at) => arg && !arg.startsWith('-') && !options.includes(args[at - 1] || '-'));
}

/** The values of these options, as `-o x` or `--out=x`. */
export function valuesOf(args: readonly string[], option: RegExp): string[] {
  return args
    .flatMap((arg, at) => {
      const [name = '', ...value] = arg.split('=');
      return option.test(name) ? (value.length ? value.join('=') : (args[at + 1] ?? [])) : [];
    })
    .filter((value) => !value.startsWith('-'));
}
