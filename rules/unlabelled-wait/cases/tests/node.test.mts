import { describe, it } from 'node:test';
import { scheduler } from 'node:timers/promises';

describe('scheduler', () => {
  it('waits in real time', async () => {
    await scheduler.wait(20); // expect: unlabelled-wait
  });

  it('waits on mocked timers', async (t) => {
    t.mock.timers.enable();
    const slept = scheduler.wait(1000); // role: virtual
    t.mock.timers.tick(1000);
    await slept;
  });
});
