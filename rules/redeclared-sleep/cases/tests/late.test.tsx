import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { draw, shout } from '../src/page';

async function SleepFor({ ms, text }: { ms: number; text: string }) { // quiet: it gives its content late
  await sleep(ms);
  return shout(text);
}

test('draws late content', async () => {
  expect(await draw(SleepFor({ ms: 20, text: 'tea' }))).toBe('TEA');
});

test('times a slow method', async () => {
  class Chore {
    async run() { // quiet: the test's own input
      await sleep(20);
    }
  }
  await new Chore().run();
  expect(draw.spans).toHaveLength(1);
});
