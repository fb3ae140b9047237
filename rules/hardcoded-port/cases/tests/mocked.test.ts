import { test, vi } from 'vitest';
import { Kiosk } from '../src/kiosk';

vi.mock('node:http');

test('opens', () => {
  new Kiosk({ port: 7311 }).open(); // quiet: the module that would bind it is replaced
});
