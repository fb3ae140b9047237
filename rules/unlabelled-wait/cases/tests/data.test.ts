import { test } from 'vitest';

async function runUntil(output: string[], options: { text?: string } = {}) {
  const deadline = Date.now() + 500;
  while (!output.join().includes(options.text)) {
    if (Date.now() > deadline) throw new Error(`never printed ${options.text}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

test('prints', async () => {
  await runUntil([]); // quiet: the text is what is awaited, and no label
});
