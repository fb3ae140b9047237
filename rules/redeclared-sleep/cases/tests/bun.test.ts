import { test } from 'bun:test';

const snooze = (ms: number) => Bun.sleep(ms); // expect: redeclared-sleep

// flakeratchet: allow(redeclared-sleep) this file is also published alone, as an example
const doze = (ms: number) => Bun.sleep(ms); // quiet: allowed, with a reason

test('waits', async () => {
  await snooze(10);
  await doze(10);
});
