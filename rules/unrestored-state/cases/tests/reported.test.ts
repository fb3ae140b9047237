import { expect, test, vi } from 'vitest';
import { region } from '../src/settings';

test('reads the region', () => {
  vi.stubEnv('REGION', 'north'); // expect: unrestored-state
  expect(region()).toBe('north');
  vi.unstubAllEnvs();
});

test('has a default', () => {
  expect(region()).toBe('south');
});
