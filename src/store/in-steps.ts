/** Takes a long job one step further at each call, and resolves with whether more is left. After its end or a failure, it starts anew. */
export function inSteps(start: () => AsyncGenerator<void>): () => Promise<boolean> {
  let steps: AsyncGenerator<void> | undefined;
  return async () => {
    const running = steps ?? start();
    steps = undefined;
    if (!(await running.next()).done) steps = running;
    return steps !== undefined;
  };
}
