import { Option } from 'commander';
import type { Shared } from '../../insights/find-person.ts';
import { counted } from '../../insights/rows/in-words.ts';
import { invalid } from '../../runtime/problem.ts';
import { command, repeated, STORE_OPTIONS } from '../command.ts';
import { agrees, printable } from '../terminal.ts';

export const forget = command<{ user: string[]; shared: Shared; yes?: boolean; dryRun?: boolean }>({
  name: 'forget',
  summary: 'Remove a person from everything that is stored, for good',
  options: [...STORE_OPTIONS, 'pseudonym_key'],
  flags: [
    new Option('--user <id>', 'Their email, any other id, or pseudonym; may be repeated')
      .argParser(repeated)
      .makeOptionMandatory(),
    new Option('--shared <whom>', 'Where the id names several people: all, or those without another name').choices([
      'all',
      'anonymous',
    ]),
    new Option('--dry-run', 'Only say what would go'),
    new Option('--yes', 'Do not ask in a terminal'),
  ],
  async run(config, flags) {
    const users = flags.user.map((user) => user.trim());
    if (users.includes('')) throw invalid('--user is empty');
    const { planForgetting } = await import('../../service/forget-person.ts');
    const { erasure, ids, spared, reports, isInRoster, carryOut } = await planForgetting(config, users, flags.shared);
    const records = erasure.records.flat().length;
    if (records + erasure.sessions.length + reports === 0 && !isInRoster) {
      // An earlier run may have been cut short before it erased the free space.
      if (!flags.dryRun) await carryOut();
      return console.log('No record or report names this person. Check the spelling.');
    }
    const what = `${counted(records, 'record')} in ${counted(erasure.sessions.length, 'session')}, all that was made from them, ${isInRoster ? 'their roster entry, ' : ''}and ${counted(reports, 'stored report')}`;
    const details = [
      ...(ids.length > 0 ? [`Their ids: ${ids.join(', ')}`] : []),
      ...[...spared].map(
        ([id, count]) => `Kept, as perhaps someone else's: ${counted(count, 'other record')} with ${id}`,
      ),
    ].map(printable);
    const asks = process.stdin.isTTY && !flags.yes;
    if (asks || flags.dryRun) console.log([`This removes ${what}.`, ...details.splice(0)].join('\n'));
    if (flags.dryRun) return;
    if (asks && !(await agrees())) throw invalid('nothing was removed');
    await carryOut();
    const rest =
      'Backups and the roster file still name this person, and what their client sends from now on is stored.';
    console.log([`Removed ${what}.`, ...details, rest].join('\n'));
  },
});
