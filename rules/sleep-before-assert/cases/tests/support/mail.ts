import type { Outbox } from 'acme';
import { expect } from 'vitest';
import { pause } from './wait';

export async function post(outbox: Outbox, text: string): Promise<void> {
  outbox.enqueue(text);
  await pause(30); // expect: sleep-before-assert
}

export function checkDelivered(outbox: Outbox, text: string): void {
  expect(outbox.delivered).toContain(text);
}
