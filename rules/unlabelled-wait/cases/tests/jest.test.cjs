const { afterEach, beforeEach, it, jest } = require('@jest/globals');

const realSetTimeout = setTimeout;

beforeEach(() => {
  jest.useFakeTimers();
});

afterEach(() => {
  jest.useRealTimers();
});

it('sleeps on the clock that a hook faked', async () => {
  const slept = new Promise((resolve) => setTimeout(resolve, 1000)); // role: virtual
  jest.advanceTimersByTime(1000);
  await slept;
});

it('sleeps on a timer saved beforehand', async () => {
  await new Promise((resolve) => realSetTimeout(resolve, 20)); // role: pause // expect: unlabelled-wait
});

// The service allows one request in two seconds.
afterEach((done) => {
  setTimeout(done, 2000); // quiet: the hook's comment is its reason
});
