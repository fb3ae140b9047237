export const FLUSH_MS = 40;

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms)); // quiet: each call is the delay
}

export async function until(holds: () => boolean, label: string): Promise<void> {
  const deadline = Date.now() + 2000;
  while (!holds()) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${label}`);
    await pause(5); // quiet: a step of a poll
  }
}
