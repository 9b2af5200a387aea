import { Option } from 'commander';

export interface ApplyFlags {
  readonly apply?: true | string[];
  readonly into?: string;
  readonly yes?: true;
}

export const applyFlags = (): Option[] => [
  new Option('--apply [rules...]', 'Add the proposed rules to your settings: all, or these by number or text'),
  new Option('--into <settings>', 'With --apply: user, project, local or a file (default: where each belongs)'),
  new Option('-y, --yes', 'Do not ask'),
];
