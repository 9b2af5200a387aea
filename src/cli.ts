#!/usr/bin/env node
import { program } from './cli/program.ts';
import { printable } from './cli/terminal.ts';
import { Problem } from './runtime/problem.ts';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  const isAloneInTerminal = process.argv.length === 2 && process.stdout.isTTY;
  await program.parseAsync(isAloneInTerminal ? [...process.argv, 'scan'] : process.argv);
} catch (error) {
  if (!(error instanceof Problem)) throw error;
  console.error(`toolscope: ${printable(error.message)}`);
  process.exitCode = 1;
}
