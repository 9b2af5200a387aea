import { Command } from 'commander';
import { VERSION } from '../runtime/package-files.ts';
import { advice } from './commands/advice.ts';
import { backup } from './commands/backup.ts';
import { calls } from './commands/calls.ts';
import { demo } from './commands/demo.ts';
import { doctor } from './commands/doctor.ts';
import { env } from './commands/env.ts';
import { exportArchive } from './commands/export.ts';
import { failures } from './commands/failures.ts';
import { forget } from './commands/forget.ts';
import { importFiles } from './commands/import.ts';
import { moveUp } from './commands/move-up.ts';
import { pseudonymOf } from './commands/pseudonym.ts';
import { rebuild } from './commands/rebuild.ts';
import { report } from './commands/report.ts';
import { risks } from './commands/risks.ts';
import { scan } from './commands/scan.ts';
import { serve } from './commands/serve.ts';
import { setup } from './commands/setup.ts';
import { sql } from './commands/sql.ts';
import { stats } from './commands/stats.ts';
import { teams } from './commands/teams.ts';
import { usage } from './commands/usage.ts';

const GROUPS: Record<string, Command[]> = {
  'Run:': [scan, serve, setup, env, demo],
  'Ask:': [stats, teams, usage, risks, failures, calls, advice, report, doctor, sql],
  'Keep data:': [importFiles, exportArchive, rebuild, backup, forget, pseudonymOf, moveUp],
};

export const program = new Command('toolscope')
  .description('Which commands Claude Code runs, where people wait on permission prompts, and which rules would help.')
  .version(VERSION)
  .addHelpText('after', '\nEach option is also a TOOLSCOPE_* variable, or a key in the YAML file given by --config.');

for (const [heading, commands] of Object.entries(GROUPS)) {
  for (const command of commands) program.addCommand(command.helpGroup(heading));
}
