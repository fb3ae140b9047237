export const SECOND = 1000;

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(holds: () => boolean, timeoutMs = 8 * SECOND): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  while (!holds()) {
    if (Date.now() > deadline) throw new Error(`gave up after ${timeoutMs} ms`);
    await pause(10);
  }
}
