import { setTimeout as realSleep } from 'node:timers/promises';
import { Uploader } from 'acme';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { pause } from './support/wait';

describe('on the real clock', () => {
  test('yields', async () => {
    await pause(0); // role: yield
    await new Promise((resolve) => setTimeout(resolve)); // role: yield
  });

  test('bounds an upload', async () => {
    const upload = new Uploader().send('a');
    expect(await Promise.race([upload, pause(500)])).toBe('stored'); // role: guard
  });

  test('slows the store down', async () => {
    const store = vi.fn(async () => {
      await pause(30); // role: fixture
      return 'stored';
    });
    expect(await new Uploader({ store }).send('a')).toBe('stored');
  });

  test('feeds chunks at a steady rate', async () => {
    const uploader = new Uploader();
    for (let chunk = 0; chunk < 5; chunk++) {
      uploader.write(chunk);
      await pause(10); // role: fixture
    }
    await uploader.end();
  });

  test('cancels later without waiting', async () => {
    const uploader = new Uploader();
    void pause(30).then(() => uploader.cancel()); // role: fixture
    await expect(uploader.send('a')).rejects.toThrow('cancelled');
  });
});

describe('on a fake clock', () => {
  afterEach(() => {
    vi.useRealTimers();
  });

  test('sleeps on the global timer', async () => {
    vi.useFakeTimers();
    const slept = pause(1000); // role: virtual
    await vi.advanceTimersByTimeAsync(1000);
    await slept;
  });

  test('sleeps on a timer that is not faked', async () => {
    vi.useFakeTimers();
    await realSleep(20); // role: pause // expect: unlabelled-wait
  });

  test('fakes only the date', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    await pause(20); // role: pause // expect: unlabelled-wait
  });

  test('goes back to real time', async () => {
    vi.useFakeTimers();
    new Uploader().touch('a');
    vi.useRealTimers();
    await pause(20); // role: pause // expect: unlabelled-wait
  });
});

test('renders a quote that arrives late', async () => {
  const quote = new Promise((resolve) => setTimeout(() => resolve('42 EUR'), 15)); // role: fixture
  const Price = async () => `costs ${await quote}`;
  expect(await new Uploader().render(Price)).toBe('costs 42 EUR');
});
