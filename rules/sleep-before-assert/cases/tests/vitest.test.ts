import { Cache, Outbox, SimulatedClock } from 'acme';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { checkDelivered, post } from './support/mail';
import { FLUSH_MS, pause as nap, until } from './support/wait';

describe('delivery', () => {
  it('uses a promise round a timer', async () => {
    const outbox = new Outbox();
    outbox.enqueue('a');
    await new Promise((resolve) => setTimeout(resolve, 50)); // expect: sleep-before-assert
    expect(outbox.delivered).toEqual(['a']);
  });

  it('uses a renamed helper, an imported constant and a comment', async () => {
    const outbox = new Outbox();
    outbox.enqueue('a');
    // The worker needs a moment to pick it up.
    await nap(FLUSH_MS * 2); // expect: sleep-before-assert
    expect(outbox.delivered).toHaveLength(1);
  });

  it('asserts after a helper that pauses', async () => {
    const outbox = new Outbox();
    await post(outbox, 'a');
    expect(outbox.delivered).toEqual(['a']);
  });

  it('pauses twice and asserts through a helper', async () => {
    const outbox = new Outbox();
    await nap(20); // quiet: another pause comes before the assertion
    outbox.enqueue('a');
    await nap(20); // expect: sleep-before-assert
    checkDelivered(outbox, 'a');
  });

  it('polls with the library after a pause', async () => {
    const outbox = new Outbox();
    outbox.enqueue('a');
    await nap(20); // quiet: a library condition wait comes next
    await vi.waitFor(() => expect(outbox.delivered).toEqual(['a']));
  });

  it('polls with the shared helper after a pause', async () => {
    const outbox = new Outbox();
    outbox.enqueue('a');
    await nap(20); // quiet: the project's condition wait comes next
    await until(() => outbox.delivered.length > 0, 'the message is out');
    expect(outbox.delivered).toEqual(['a']);
  });

  it('sleeps on a clock of its own', async () => {
    const clock = new SimulatedClock();
    await clock.sleep(500); // quiet: a method that cannot be resolved
    expect(clock.now()).toBe(500);
  });
});

describe('what polling cannot replace', () => {
  it('does not call a listener', async () => {
    const onSend = vi.fn();
    new Outbox({ onSend, held: true }).enqueue('a');
    await nap(50); // quiet: checks that nothing happened
    expect(onSend).not.toHaveBeenCalled();
  });

  it('calls one listener and not the other', async () => {
    const onSend = vi.fn();
    const onError = vi.fn();
    new Outbox({ onSend, onError }).enqueue('a');
    await nap(50); // expect: sleep-before-assert
    expect(onError).not.toHaveBeenCalled();
    expect(onSend).toHaveBeenCalledTimes(1);
  });

  it('logs no errors', async () => {
    const errors: Error[] = [];
    new Outbox({ onError: (error: Error) => errors.push(error) }).enqueue('a');
    await nap(50); // quiet: a log that was never filled is still empty
    expect(errors).toEqual([]);
  });

  it('empties a queue that held something', async () => {
    const outbox = new Outbox();
    outbox.enqueue('a');
    expect(outbox.pending).toHaveLength(1);
    await nap(50); // expect: sleep-before-assert
    expect(outbox.pending).toHaveLength(0);
  });

  it('sends only once', async () => {
    const outbox = new Outbox();
    await outbox.sendNow('a');
    expect(outbox.attempts).toBe(1);
    await nap(50); // quiet: repeats the assertion made before the delay
    expect(outbox.attempts).toBe(1);
  });

  it('stops trying once closed', async () => {
    const outbox = new Outbox();
    outbox.close();
    const before = outbox.attempts;
    await nap(50); // quiet: compares with a snapshot
    expect(outbox.attempts).toBe(before);
  });

  it('measures time', async () => {
    const started = Date.now();
    await nap(50); // quiet: a lower bound on measured time
    expect(Date.now() - started).toBeGreaterThanOrEqual(40);
  });

  it('outlasts a time-to-live', async () => {
    const cache = new Cache({ ttlMs: 20 });
    cache.set('k', 1);
    await nap(60); // quiet: waits out an expiry
    expect(cache.isExpired('k')).toBe(true);
  });

  it('only matches a time-to-live', async () => {
    const cache = new Cache({ ttlMs: 20 });
    cache.set('k', 1);
    await nap(20); // purpose: clock
    expect(cache.isExpired('k')).toBe(true);
  });
});

describe('under fake timers', () => {
  beforeEach(() => {
    vi.useFakeTimers();
  });
  afterEach(() => {
    vi.useRealTimers();
  });

  it('advances the clock', async () => {
    const outbox = new Outbox();
    outbox.enqueue('a');
    await Promise.all([nap(1000), vi.advanceTimersByTimeAsync(1000)]); // quiet: virtual time
    expect(outbox.delivered).toEqual(['a']);
  });
});
