export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(holds: () => boolean, label: string): Promise<void> {
  const deadline = Date.now() + 2000;
  while (!holds()) { // quiet: the shared helper, and it throws
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${label}`);
    await pause(5);
  }
}

export async function becomesTrue(holds: () => boolean): Promise<boolean> {
  for (let tries = 0; tries < 100; tries++) { // quiet: the shared helper, and its result tells
    if (holds()) return true;
    await pause(5);
  }
  return false;
}

export async function bestEffort(holds: () => boolean): Promise<void> {
  for (let tries = 0; tries < 100; tries++) { // expect: hand-rolled-poll
    if (holds()) return;
    await pause(5);
  }
}
