import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';

export async function warmUp(pool: { size: number }): Promise<void> {
  await sleep(200); // quiet: product code
  assert.ok(pool.size > 0);
}
