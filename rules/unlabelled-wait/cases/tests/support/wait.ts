export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms)); // quiet: each call is the delay
}

export async function until(holds: () => boolean, label = 'a condition holds'): Promise<void> {
  const deadline = Date.now() + 2000;
  while (!holds()) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${label}`);
    await pause(5); // role: poll-step
  }
}

export async function eventually(
  holds: () => boolean,
  options: { timeoutMs?: number; message?: string } = {},
): Promise<void> {
  const deadline = Date.now() + (options.timeoutMs ?? 2000);
  while (!holds()) {
    if (Date.now() > deadline) throw new Error(options.message ?? 'gave up');
    await pause(5); // role: poll-step
  }
}

export async function spinUntil(holds: () => boolean): Promise<void> {
  for (let tries = 0; tries < 100; tries++) {
    if (holds()) return;
    await pause(5); // role: poll-step
  }
  throw new Error('gave up');
}
