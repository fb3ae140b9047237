import { expect, test } from 'vitest';
import { setTimeout as sleep } from 'node:timers/promises';
import { Oven } from '../src/oven';

async function untilHot(oven: Oven) {
  if (!oven.isHot) {
    await sleep(20); // expect: hand-rolled-poll
    await untilHot(oven);
  }
}

async function stoke(oven: Oven, logs: number) {
  if (logs > 0) {
    oven.add('log');
    await sleep(20); // quiet: it counts down, and looks at nothing
    await stoke(oven, logs - 1);
  }
}

test('heats up', async () => {
  const oven = new Oven();
  await stoke(oven, 3);
  await untilHot(oven);
  expect(oven.degrees).toBe(220);
});
