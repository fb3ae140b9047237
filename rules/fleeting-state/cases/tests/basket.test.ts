import { render, waitFor } from '@testing-library/react';
import { expect, test } from 'vitest';
import { basket, page, retries } from 'shop';

test('saves', async () => {
  basket.save();
  await waitFor(() => expect(basket.isSaving).toBe(true)); // expect: fleeting-state
  expect(basket.error).toBe(null);
  await waitFor(() => expect(basket.isSaving).toBe(false));
  basket.fail();
  await waitFor(() => expect(retries).toHaveBeenCalledTimes(1)); // expect: fleeting-state
  await waitFor(() => expect(retries).toHaveBeenCalledTimes(2));
});

test('is held', async () => {
  basket.save();
  await waitFor(() => expect(basket.state).toBe('saving')); // quiet: it stays until the test acts
  basket.release();
  await waitFor(() => expect(basket.state).toBe('saved')); // quiet: the next wait is about something else
  await waitFor(() => expect(basket.size).toBe(0));
});

test('loads', async () => {
  const view = render(page());
  await waitFor(() => expect(view.container).toHaveTextContent('Loading')); // quiet: the first look sees it
  await waitFor(() => expect(view.container).not.toHaveTextContent('Loading'));
});

test('reads a queue', async () => {
  basket.save();
  await basket.waitForNote((note) => expect(basket.last).toBe('saving')); // quiet: this wait does not poll
  await basket.waitForNote((note) => expect(basket.last).toBe('saved'));
});

test('is drawn at once', async () => {
  fireEvent.click(page.button);
  await waitFor(() => expect(page.status.textContent).toBe('busy')); // quiet: the event has drawn it already
  await waitFor(() => expect(page.status.textContent).toBe('idle'));
});
