/** Imports nothing, so that the dashboard can use it too. */
export interface Proposal {
  readonly rule: string;
  readonly fences: readonly string[];
}

/** The settings that adopt some proposed rules. An allow rule never comes without its fences. */
export function settingsOf(proposals: readonly Proposal[]) {
  const ask = [...new Set(proposals.flatMap(({ fences }) => fences))];
  return { permissions: { allow: proposals.map(({ rule }) => rule), ...(ask.length > 0 && { ask }) } };
}
