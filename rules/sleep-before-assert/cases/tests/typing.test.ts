import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { mount } from '../src/prompt';

test('echoes a word', async () => {
  const prompt = mount();
  await sleep(20); // quiet: more pauses come before the assertion
  for (const key of 'tea') {
    prompt.press(key);
    await sleep(20); // quiet: it paces input
  }
  expect(prompt.line).toBe('tea');
});
