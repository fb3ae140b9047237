import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';

const seed = ({ dir }) => writeFileSync(join(dir, 'stock.json'), '[]');
const seedBelow = (dir) => writeFileSync(join(dir, crypto.randomUUID()), '[]');
const load = (path) => readFileSync(path);

test('through helpers', () => {
  seed({ dir: '/tmp/shop-one' }); // expect: shared-temp-path
  seed({ dir: mkdtempSync('/tmp/shop-') }); // quiet: a folder of its own
  seedBelow('/tmp/shop-two'); // quiet: the helper adds a part that varies
  load('/tmp/shop-three'); // quiet: the helper only reads
});
