import { type Dimension, RESOURCE_PREFIX } from '../../calls/dimensions.ts';
import { sentence } from './formats.ts';

const LABELS: Partial<Record<Dimension, string>> = {
  tool_name: 'Tool',
  bash_command_class: 'Class',
  bash_argv0: 'Program',
  session_id: 'Session',
  agent_id: 'Subagent',
  parent_agent_id: 'Parent subagent',
  trace_id: 'Trace',
  mcp_server: 'MCP server',
  source: 'Decision source',
};

export const labelOf = (dimension: Dimension): string =>
  LABELS[dimension] ?? (dimension.startsWith(RESOURCE_PREFIX) ? dimension : sentence(dimension.replaceAll('_', ' ')));
