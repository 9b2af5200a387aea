import { remembered } from '../../calls/remembered.ts';

export const FIRST_VERSION_WITH_CLASS = '2.1.268';
export const FIRST_VERSION_WITH_AGENT_ON_EVENTS = '2.1.310';

/** Under any other `service.name`, the version may be that of an application. */
export const isClaudeCode = (service: string | null): boolean => service?.startsWith('claude-code') ?? false;

const NUMBERS = /^v?(\d+)\.(\d+)\.(\d+)/;

const rank = remembered((version) => {
  const [, major, minor, patch] = NUMBERS.exec(version) ?? [];
  return Number(major) * 1e10 + Number(minor) * 1e6 + Number(patch);
});

/** Both are false for a version that is absent or unreadable. */
export const isAtLeast = (version: string | null, least: string): boolean =>
  version !== null && rank(version) >= rank(least);
export const isOlderThan = (version: string | null, least: string): boolean =>
  version !== null && rank(version) < rank(least);
