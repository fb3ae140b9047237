import { Uploader } from 'acme';
import { expect, test, vi } from 'vitest';
import { eventually, spinUntil, until as waitUntil } from './support/wait';

test('leaves labels out', async () => {
  const uploader = new Uploader();
  await waitUntil(() => uploader.ready); // expect: unlabelled-wait
  await eventually(() => uploader.idle, { timeoutMs: 500 }); // expect: unlabelled-wait
});

test('has labels, or needs none', async () => {
  const uploader = new Uploader();
  await waitUntil(() => uploader.ready, 'the uploader is ready'); // quiet: labelled
  await eventually(() => uploader.idle, { message: 'never idle' }); // quiet: labelled by an option
  await spinUntil(() => uploader.ready); // quiet: this helper takes no label
  await vi.waitFor(() => expect(uploader.idle).toBe(true)); // quiet: a library wait
  await expect.poll(() => uploader.idle).toBe(true); // quiet: a library wait
});
