import { expect, test } from 'vitest';
import { ring } from 'bell';

const expectQuick = (ms: number) => expect(ms).toBeLessThan(50);

test('readings in a list', async () => {
  const times: number[] = [];
  await ring(() => times.push(Date.now()));
  expect(times[1] - times[0]).toBeLessThan(40); // expect: elapsed-time-assert
  expect(times.length).toBeLessThan(4); // quiet: a count
});

test('spans in a list', async () => {
  const start = Date.now();
  const spans: number[] = [];
  await ring(() => spans.push(Date.now() - start));
  spans.forEach((span) => {
    expect(span).toBeLessThan(90); // expect: elapsed-time-assert
  });
  expect(Math.max(...spans)).toBeGreaterThan(5); // quiet: a lower bound with slack
});

test('a reading taken in a callback, and a helper that asserts', async () => {
  const start = Date.now();
  let end = 0;
  const { volume } = await ring(() => (end = Date.now()));
  expectQuick(end - start); // expect: elapsed-time-assert
  expectQuick(volume); // quiet: not a time
});

test.skip('is not run', async () => {
  const start = Date.now();
  await ring();
  expect(Date.now() - start).toBeLessThan(40); // quiet: the test is skipped
});

test('a date that the test made', () => {
  const due = new Date(Date.now() + 60_000);
  expect(due.getTime() - Date.now()).toBeLessThan(61_000); // quiet: the time that is left
});

test('a deadline and a bound', (done) => {
  const start = Date.now();
  function look() {
    if (ring.isDone) {
      done();
    } else if (Date.now() - start > 900) { // quiet: the deadline of a poll
      throw new Error('it never rang');
    } else {
      setTimeout(look, 10);
    }
  }
  look();
  if (Date.now() - start > 20) { // expect: elapsed-time-assert
    throw new Error('the first look was slow');
  } else {
    ring();
  }
});
