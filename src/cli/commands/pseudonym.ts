import { invalid } from '../../runtime/problem.ts';
import { pseudonym } from '../../sources/privacy/privacy.ts';
import { command, STORE_OPTIONS } from '../command.ts';
import { printable } from '../terminal.ts';

export const pseudonymOf = command({
  name: 'pseudonym',
  summary: 'Print the pseudonym under which each id is stored',
  options: [...STORE_OPTIONS, 'pseudonym_key'],
  argument: ['<ids...>', 'Emails or other personal ids'],
  async run(config, _flags, ids) {
    const { pseudonymKeyOf } = await import('../../service/pseudonym-key.ts');
    const key = await pseudonymKeyOf(config);
    if (key === null) throw invalid('the database is not pseudonymized');
    for (const id of ids) console.log(`${pseudonym(id, key)} ${printable(id)}`);
  },
});
