import { expectTypeOf, test } from 'vitest';

test('infers both replies', async () => {
  const route = handle(() => {
    if (Math.random() < 0.5) { // quiet: it only makes a union type
      return reply(404);
    }
    return reply(200);
  });
  expectTypeOf(route.status).toEqualTypeOf<200 | 404>();
  await new Promise((resolve) => setTimeout(resolve, Math.random())); // quiet: always under 1 ms
});
