// Imports nothing, so that the dashboard can use it too.

/** How a proposal starts that is no allow rule. */
export const DIRECTORY = 'additionalDirectories: ';
export const MODE = 'defaultMode: ';

export interface Proposal {
  readonly rule: string;
  readonly fences: readonly string[];
}

/** The settings that adopt some proposals. None comes without its fences. */
export function settingsOf(proposals: readonly Proposal[]) {
  const rules = proposals.map(({ rule }) => rule);
  const after = (key: string) => rules.filter((rule) => rule.startsWith(key)).map((rule) => rule.slice(key.length));
  const ask = [...new Set(proposals.flatMap(({ fences }) => fences))];
  const [additionalDirectories, [defaultMode]] = [after(DIRECTORY), after(MODE)];
  return {
    permissions: {
      allow: rules.filter((rule) => !rule.startsWith(DIRECTORY) && !rule.startsWith(MODE)),
      ...(ask.length > 0 && { ask }),
      ...(additionalDirectories.length > 0 && { additionalDirectories }),
      ...(defaultMode && { defaultMode }),
    },
  };
}
