import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'vitest';

test('works', async () => {
  writeFileSync(join(tmpdir(), 'a.json'), ''); // expect: shared-temp-path
  writeFileSync(`${__dirname}/out.json`, ''); // expect: shared-temp-path
  writeFileSync(`/tmp/a-${process.pid}`, ''); // quiet: a unique suffix
  writeFileSync(join(mkdtempSync('/tmp/a'), 'b'), ''); // quiet: its own directory
  readFileSync('/tmp/b'); // quiet: a read
});
