import { afterEach, expect, test, vi } from 'vitest';
import { region } from '../src/settings';

afterEach(() => vi.unstubAllEnvs());

test('reads the region', () => {
  vi.stubEnv('REGION', 'north'); // quiet: a hook restores it
  expect(region()).toBe('north');
});

test('restores in finally', () => {
  vi.useFakeTimers(); // quiet: finally restores it
  try {
    expect(region()).toBe('south');
  } finally {
    vi.useRealTimers();
  }
});

test('spies on its own object', () => {
  const source = { region };
  vi.spyOn(source, 'region').mockReturnValue('east'); // quiet: nothing shares it
});

test('has a default', () => {
  expect(region()).toBe('south');
});
