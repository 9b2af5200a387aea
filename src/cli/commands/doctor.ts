import type { Static } from 'typebox';
import { counted } from '../../insights/rows/in-words.ts';
import type { Finding } from '../../insights/status/finding.ts';
import type { status } from '../../insights/status/status.ts';
import { Problem } from '../../runtime/problem.ts';
import { askJson } from '../ask.ts';
import { command, formatOption, READ_OPTIONS } from '../command.ts';
import { checkSettings } from '../setup/check-settings.ts';
import { printable } from '../terminal.ts';

type Status = Static<typeof status.answer>;

const UNREACHABLE = [
  'unreachable',
  'Start `toolscope serve`, or name its database with --db or its address with --url.',
] as const;
const REFUSALS: Partial<Record<Problem['kind'], readonly [code: string, fix: string]>> = {
  unauthenticated: [
    'no_read_token',
    "Set TOOLSCOPE_READ_TOKEN to one of the service's read tokens, or name its database with --db.",
  ],
  forbidden: [
    'not_allowed',
    'Run this as the account that runs the service, under its own address, or give the service tokens.',
  ],
};

export const doctor = command<{ format: 'text' | 'json' }>({
  name: 'doctor',
  summary: 'Say why figures are missing, and which setting fixes it; exits with 1 if there is a problem',
  options: READ_OPTIONS,
  flags: [formatOption('text', 'json')],
  async run(config, { format }) {
    const findings: Finding[] = checkSettings();
    const answer = await askJson<Status>(config, '/status').catch((error) => {
      if (!(error instanceof Problem)) throw error;
      const [code, fix] = REFUSALS[error.kind] ?? UNREACHABLE;
      findings.push({ code, level: 'problem', message: `${error.message}.`, fix });
    });
    findings.push(...(answer?.findings ?? []));
    const isHealthy = findings.every(({ level }) => level === 'note');
    process.exitCode = isHealthy ? 0 : 1;
    if (format === 'json') return console.log(JSON.stringify({ ...answer, findings }));

    const paragraphs = findings.map(
      ({ level, message, fix }) =>
        `${level === 'note' ? 'Note' : 'Problem'}: ${printable(message)}\n  Fix: ${printable(fix)}`,
    );
    if (answer?.last_received) {
      const records = answer.rows.reduce((sum, { count }) => sum + count, 0);
      const stored = `${counted(answer.calls, 'call')} from ${counted(records, 'record')}`;
      paragraphs.unshift(
        `${stored}; the last arrived at ${answer.last_received}.${isHealthy ? ' No problems found.' : ''}`,
      );
    }
    console.log(paragraphs.join('\n\n'));
  },
});
