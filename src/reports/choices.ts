// What the config chooses from. Every command loads the config, so this imports no question.
import Type from 'typebox';
import { USAGE_AMOUNTS } from '../calls/usage.ts';
import { MEASURE_COLUMNS } from '../insights/rows/call-measures.ts';
import { RISK_NAMES } from '../shell/programs/entry.ts';
import { BASH } from '../shell/shell-tools.ts';

export const FORMATS = ['html', 'markdown', 'csv', 'json'] as const;
export type Format = (typeof FORMATS)[number];

export const Title = Type.String({
  minLength: 1,
  maxLength: 100,
  default: 'Claude Code commands',
  description: 'The heading of the report',
});

export const USAGE_MEASURES = ['requests', ...USAGE_AMOUNTS] as const;
export const MEASURE_NAMES = [...MEASURE_COLUMNS, 'mixup_rate', ...USAGE_MEASURES];

const LOCAL_BASH = { tool_name: [BASH], environment: ['local'] };

export const PRESETS = {
  unparsed_share_jump: { measure: 'unparsed_share', rise_factor: 2 },
  failure_rate_jump: { measure: 'failure_rate', rise_factor: 2, group_by: 'bash_command_class', filters: LOCAL_BASH },
  blocked_rate_jump: { measure: 'blocked_rate', rise_factor: 2, group_by: 'bash_command_class', filters: LOCAL_BASH },
  time_lost_jump: { measure: 'lost_ms', rise_factor: 2, group_by: 'team', window: '7d' },
  new_class: { measure: 'new_class', above: 0, group_by: 'bash_command_class', min_sample: 30 },
  bypass_permissions: { measure: 'bypass_calls', above: 0 },
  risk_unasked: { measure: 'ran_unasked', above: 0, group_by: 'risk', window: '1h', filters: { risk: RISK_NAMES } },
  bad_version: { measure: 'bad_version', above: 2, group_by: 'version' },
  silence: { measure: 'silence', below: 1, min_sample: 1 },
  mixup_rate: { measure: 'mixup_rate', above: 0.02, group_by: 'service' },
};
export const PRESET_NAMES = Object.keys(PRESETS) as (keyof typeof PRESETS)[];
