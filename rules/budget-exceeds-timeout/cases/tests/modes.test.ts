import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';

async function pretend(job: { kind: string }) {
  if (job.kind === 'stuck') await sleep(60_000);
}

test('runs a quick job', async () => {
  await pretend({ kind: 'quick' }); // quiet: only some callers take that branch
});
