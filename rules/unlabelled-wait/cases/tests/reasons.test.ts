import { Uploader } from 'acme';
import { afterEach, test } from 'vitest';
import { pause } from './support/wait';

afterEach(async () => {
  await pause(10); // role: pause // expect: unlabelled-wait
});

test('gives reasons', async () => {
  const uploader = new Uploader();
  // File times on some systems only change once a second.
  await pause(1100); // quiet: a reason above
  uploader.touch('a');
  await pause(20); // the two uploads need different time stamps // quiet: a reason on the line
  uploader.touch('b');
  /* The rate limiter refills on the wall clock. */
  await pause(20); // quiet: a reason in a block comment
  uploader.touch('c');
  // Stay idle for three heartbeats.
  for (let beat = 0; beat < 3; beat++) {
    await pause(20); // quiet: a reason above a loop that only delays
  }
  uploader.touch('d');
  // eslint-disable-next-line no-restricted-syntax -- the lock file has no release event
  await pause(20); // quiet: a directive with words of its own
  uploader.touch('e');
  // flakeratchet: allow(sleep-before-assert) the idle period is the subject
  await pause(20); // quiet: an allow for another rule also gives the reason
});

test('has comments that are not reasons', async () => {
  const uploader = new Uploader();
  // eslint-disable-next-line no-restricted-syntax
  await pause(20); // expect: unlabelled-wait
  uploader.touch('a');
  // await uploader.flush();
  await pause(20); // expect: unlabelled-wait
  // This comment is about the upload.
  uploader.touch('b');
  await pause(20); // expect: unlabelled-wait
  uploader.touch('c');
  // flakeratchet: allow(unlabelled-wait)
  await pause(20); // expect: unlabelled-wait
});
