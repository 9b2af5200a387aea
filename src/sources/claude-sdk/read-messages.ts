export type ToolPart =
  | { readonly type: 'call'; readonly id: string; readonly tool: string; readonly input: unknown }
  | { readonly type: 'result'; readonly id: string; readonly output: unknown };

const MAX_NAME_LENGTH = 128;

export function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The tool calls and results in a `gen_ai.*.messages` attribute, in order. It may be JSON text or, as the conventions
 * also allow, structured. Undefined if it is neither, as when an attribute limit has cut it short.
 */
export function readMessages(attribute: unknown): ToolPart[] | undefined {
  const messages = typeof attribute === 'string' ? parseJson(attribute) : attribute;
  if (!Array.isArray(messages)) return undefined;
  return messages
    .flatMap((message) => (isObject(message) && Array.isArray(message.parts) ? message.parts : []))
    .filter(isObject)
    .flatMap(({ type, id, name, arguments: input, response }): ToolPart[] => {
      if (typeof id !== 'string' || !id || id.length > MAX_NAME_LENGTH) return [];
      if (type === 'tool_call_response') return [{ type: 'result', id, output: response }];
      if (type !== 'tool_call' || typeof name !== 'string' || !name) return [];
      return [{ type: 'call', id, tool: name.slice(0, MAX_NAME_LENGTH), input }];
    });
}
