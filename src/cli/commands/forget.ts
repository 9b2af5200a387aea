import { Option } from 'commander';
import { counted } from '../../insights/rows/in-words.ts';
import { invalid } from '../../runtime/problem.ts';
import { command, repeated, STORE_OPTIONS } from '../command.ts';

export const forget = command<{ user: string[] }>({
  name: 'forget',
  summary: 'Remove a person from everything that is stored, for good',
  options: [...STORE_OPTIONS, 'pseudonym_key'],
  flags: [
    new Option('--user <id>', 'Their email, any other id, or pseudonym; may be repeated')
      .argParser(repeated)
      .makeOptionMandatory(),
  ],
  async run(config, flags) {
    const users = flags.user.map((user) => user.trim());
    if (users.includes('')) throw invalid('--user is empty');
    const { forgetPerson } = await import('../../service/forget-person.ts');
    const { records, reports } = await forgetPerson(config, users);
    if (records + reports === 0) return console.log('No record or report names this person. Check the spelling.');
    console.log(`Removed ${counted(records, 'record')}, all that was made from them, and ${counted(reports, 'stored report')}.
Backups and the roster file still name this person, and what their client sends from now on is stored.`);
  },
});
