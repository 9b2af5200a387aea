import { hostsIn } from '../../../calls/sdk/subjects.ts';
import { wordsOf } from '../../../shell/words-of.ts';
import { operandsOf, valuesOf } from './arguments.ts';

const TAKES_A_HOST = wordsOf('ssh ping nc dig nslookup host telnet curl wget');

/** The hosts that a program's arguments name. */
export function hostsOf(name: string, args: readonly string[]): string[] {
  if (name === 'echo' || name === 'printf') return [];
  const urls = hostsIn(args.join(' '));
  if (urls.length) return urls;
  const named = TAKES_A_HOST.has(name) ? operandsOf(args, '-o -O -i -H -d') : valuesOf(args, /^(?:-h|--host)$/);
  return named
    .flatMap((arg) => /^(?:[\w.-]+@)?(localhost|[\w-]+(?:\.[\w-]+)+)(?:$|[:/])/.exec(arg)?.[1] ?? [])
    .slice(0, 1);
}
