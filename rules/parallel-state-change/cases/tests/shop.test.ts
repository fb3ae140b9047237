import { describe, test } from 'vitest';
import { depot } from 'shop';

describe.concurrent('depots', () => {
  test('east', async () => {
    process.env.DEPOT = 'east'; // expect: parallel-state-change
    await depot();
  });

  test('west', async () => {
    process.env.DEPOT = 'west'; // expect: parallel-state-change
    await depot();
  });

  test('north', () => {
    process.env.DEPOT = 'north'; // quiet: it never lets another test run
    depot.now();
  });
});

test('south', async () => {
  process.env.DEPOT = 'south'; // quiet: it runs by itself
  await depot();
});
