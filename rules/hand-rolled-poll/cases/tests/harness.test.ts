import { expect, test } from 'vitest';
import { start } from 'ferry';

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

class Harbour {
  ferry = start();

  async docked() {
    for (let tries = 0; tries < 20 && !this.ferry.isDocked; tries++) { // expect: hand-rolled-poll
      await sleep(10);
    }
  }

  async nextSailing() {
    let left = this.ferry.msUntilSailing();
    while (left < 100) { // quiet: it sleeps for as long as is left
      await sleep(left);
      left = this.ferry.msUntilSailing();
    }
  }
}

test('docks', async () => {
  const harbour = new Harbour();
  await harbour.nextSailing();
  await harbour.docked();
  while (!harbour.ferry.isEmpty) { // expect: hand-rolled-poll
    await sleep(0);
  }
  for (const deck of harbour.ferry.decks) { // quiet: a table
    await sleep(0);
    expect(deck.cars).toBe(0);
  }
});

test('never lists', async () => {
  const ferry = start();
  let hasListed = false;
  for (let tries = 0; tries < 20; tries++) { // quiet: it watches for what must not happen
    if (ferry.isListing) {
      hasListed = true;
      break;
    }
    await sleep(10);
  }
  expect(hasListed).toBe(false);
});
