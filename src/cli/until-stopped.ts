export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Resolves at a signal to stop. Call it before starting, so that an early one still ends in a clean stop. */
export function untilStopped(): Promise<void> {
  // After SIGHUP the terminal is gone, and a line of the log must not end the process.
  process.stderr.on('error', () => {});
  return new Promise((resolve) => {
    // `npm start` passes on the signal that the terminal also sends, so a second one must not cut the stop short.
    for (const signal of STOP_SIGNALS) process.on(signal, () => resolve());
  });
}
