/** Claude Code's shell tool, whose calls have a class. */
export const BASH = 'Bash';
/** Its calls have a class too, which is derived from their text. */
export const POWERSHELL = 'PowerShell';
export const SHELL_TOOLS = [BASH, POWERSHELL];
