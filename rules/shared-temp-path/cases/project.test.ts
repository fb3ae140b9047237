import { writeFileSync } from 'node:fs';
import { test } from 'vitest';

test('refreshes the sample on request', () => {
  if (process.env.UPDATE) {
    writeFileSync('samples/menu.json', '[]'); // quiet: only when asked to
  }
});

test('notices an edit', () => {
  writeFileSync('samples/menu.json', '[]'); // expect: shared-temp-path
});
