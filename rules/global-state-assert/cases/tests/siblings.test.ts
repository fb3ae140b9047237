import { describe, expect, test } from 'vitest';
import { shop } from 'shop';

describe('opening', () => {
  const log = [];
  const door = shop({ moved: () => log.push('open') });
  test('is logged', () => {
    door.moved();
    expect(log).toEqual(['open']); // quiet: the other suite has a list of its own
  });
});

describe('closing', () => {
  const log = [];
  const door = shop({ moved: () => log.push('shut') });
  test('is logged', () => {
    door.moved();
    expect(log).toEqual(['shut']); // quiet: the same
  });
});
