import { test } from 'vitest';

async function nextMinute() { // quiet: it waits only near the end of a minute
  const left = 60_000 - (Date.now() % 60_000);
  if (left < 2000) {
    await new Promise((resolve) => setTimeout(resolve, left));
  }
}

test('counts per minute', async () => {
  await nextMinute();
});

async function forTheCamera(ms: number) { // quiet: it waits only when asked to
  if (process.env.RECORDING) {
    await new Promise((resolve) => setTimeout(resolve, ms));
  }
}

async function fillTheLog() { // quiet: the lines that it writes are its job
  console.log('one');
  await new Promise((resolve) => setTimeout(resolve, 20));
  console.log('two');
}

test('rotates', async () => {
  await forTheCamera(500);
  await fillTheLog();
});
