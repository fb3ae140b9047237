import { setTimeout as sleep } from 'node:timers/promises';

export async function connected(link: { up: boolean }): Promise<void> {
  while (!link.up) { // quiet: product code
    await sleep(100);
  }
}
