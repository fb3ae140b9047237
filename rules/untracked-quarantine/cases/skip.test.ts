import { test } from 'vitest';

// Flaky on CI.
test.skip('a', () => {}); // expect: untracked-quarantine

test('b', { skip: 'fails intermittently' }, () => {}); // expect: untracked-quarantine

// Flaky, see APP-12.
test.skip('c', () => {}); // quiet: tracked

test.skip('copes with a flaky link', () => {}); // quiet: only its subject
