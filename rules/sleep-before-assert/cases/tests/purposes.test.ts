import { Kiln, Ledger, Locker, Tannoy, dial, shelf, waitFor } from 'acme';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';

describe('bets', () => {
  it('hears an announcement', async () => {
    const heard: string[] = [];
    const tannoy = new Tannoy();
    tannoy.subscribe((text: string) => heard.push(text));
    await tannoy.publish('tea');
    await sleep(30); // expect: sleep-before-assert // purpose: bet
    expect(heard).toEqual(['tea']);
  });

  it('hears a second round', async () => {
    const heard: string[] = [];
    const tannoy = new Tannoy((text: string) => heard.push(text));
    tannoy.sayNow('tea');
    expect(heard.length).toBe(1);
    heard.length = 0;
    tannoy.publish('jam');
    await sleep(30); // expect: sleep-before-assert
    expect(heard.length).toBe(1);
  });

  it('lets go of its lines', async () => {
    const exchange = await dial();
    await exchange.close();
    await sleep(30); // expect: sleep-before-assert
    expect(exchange.openConnections).toBe(0);
  });

  it('heats up', async () => {
    const kiln = new Kiln();
    kiln.gauge.should.have.property('level', 0);
    kiln.light();
    await sleep(30); // expect: sleep-before-assert
    kiln.gauge.should.have.property('level', 1);
  });

  it('is not saved by a wait that started with it', async () => {
    const onFire = vi.fn();
    const kiln = new Kiln({ onFire });
    kiln.start();
    await Promise.all([sleep(30), kiln.waitForDoor()]); // expect: sleep-before-assert
    expect(onFire).toHaveBeenCalled();
  });

  it('is not saved by a wait for nothing', async () => {
    const kiln = new Kiln();
    kiln.start();
    await sleep(30); // expect: sleep-before-assert
    await vi.waitFor(() => {});
    expect(kiln.state).toBe('hot');
  });

  it('counts those still waiting', async () => {
    const kiln = new Kiln();
    kiln.start();
    await sleep(30); // expect: sleep-before-assert
    expect(await kiln.waitingPots()).toBe(2);
  });

  it('flushes', async () => {
    const kiln = new Kiln();
    kiln.start();
    await sleep(1); // role: yield
    expect(kiln.state).toBe('hot');
  });
});

describe('windows', () => {
  it('after leaving', async () => {
    const heard: string[] = [];
    const tannoy = new Tannoy();
    const listener = tannoy.subscribe((text: string) => heard.push(text));
    await tannoy.sayNow('tea');
    listener.unsubscribe();
    await tannoy.publish('jam');
    await sleep(30); // purpose: absence
    expect(heard.length).toBe(1);
  });

  it('after lowering a flag', async () => {
    let rang = false;
    const tannoy = new Tannoy(() => (rang = true));
    await tannoy.sayNow('tea');
    expect(rang).toBe(true);
    rang = false;
    await tannoy.whisper('jam');
    await sleep(30); // purpose: absence
    expect(rang).toBe(false);
  });

  it('with the door ajar', async () => {
    const kiln = new Kiln({ door: 'ajar' });
    await kiln.load();
    await sleep(30); // purpose: absence
    // It must not light.
    expect(kiln.state).toBe('cold');
  });
});

describe('time itself', () => {
  it('forgets a ticket', async () => {
    const locker = new Locker();
    await locker.put('ticket', 7, Date.now() + 40);
    expect(await locker.get('ticket')).toBe(7);
    await sleep(80); // purpose: clock
    expect(await locker.get('ticket')).toBeUndefined();
  });

  it('finds what came after a mark', async () => {
    const ledger = new Ledger();
    await ledger.add('tea');
    const mark = new Date();
    await sleep(5); // purpose: clock
    await ledger.add('jam');
    expect(await ledger.since(mark)).toEqual(['jam']);
  });

  it('serves afresh', async () => {
    const first = await shelf.lookUp('tea');
    expect(first.source).toBe('memory');
    // let the entry go stale
    await sleep(1100); // purpose: clock
    const second = await shelf.lookUp('tea');
    expect(second.source).toBe('disk');
  });
});

describe('other pauses', () => {
  it('spaces two steps', async () => {
    const kiln = new Kiln();
    kiln.start();
    await sleep(30); // purpose: other
    kiln.vent();
    await vi.waitFor(() => expect(kiln.state).toBe('warm'));
  });

  it('stops what is under way', async () => {
    const kiln = new Kiln();
    await kiln.load();
    await sleep(30); // purpose: other
    await kiln.stop();
    expect(kiln.isStopped).toBe(true);
  });
});

const rest = (ms: number) =>
  new Promise((wake) => setTimeout(() => setTimeout(() => setTimeout(wake, 1), ms), 1));

it('timers that set each other are one delay', async () => {
  const kiln = start();
  await rest(40); // expect: sleep-before-assert
  expect(kiln.state).toBe('hot');
});

async function openDoor() {
  const reply = await knock();
  expect(reply.status).toBe(101);
  return reply.door;
}

it('a helper that checks what it gives is not what the pause is for', async () => {
  (await openDoor()).close();
  await rest(40); // purpose: other
  const door = await openDoor();
  await door.ready;
});

it('takes a sample, and checks it after a wait', async () => {
  const kiln = new Kiln();
  const firing = kiln.fire(3);
  await sleep(30); // expect: sleep-before-assert
  const inside = kiln.shelves.length;
  await firing;
  expect(inside).toBe(3);
});

it('waits for a number, and not for a condition', async () => {
  const kiln = new Kiln();
  kiln.start();
  await waitFor(300); // expect: sleep-before-assert
  expect(kiln.state).toBe('hot');
});

it('finds an entry, though it is not the first', async () => {
  const kiln = new Kiln();
  await kiln.fire(1);
  await sleep(30); // expect: sleep-before-assert
  expect(kiln.journal()).toContain('fired');
});

it('counts, and then reads what it has counted', async () => {
  const heard: string[] = [];
  const tannoy = new Tannoy((text: string) => heard.push(text));
  await tannoy.sayNow('tea');
  expect(heard.length).toBe(1);
  tannoy.hush();
  await sleep(30); // purpose: absence
  expect(heard.length).toBe(1);
  expect(heard[0]).toBe('tea');
});

it('guards what it does next', async () => {
  let closed = false;
  let latch;
  new Kiln({ onDoor: (it) => (latch = it) }).close().then(() => (closed = true));
  await sleep(30); // purpose: absence
  expect(closed).toBe(false);
  if (!latch) throw new Error('the door has a latch');
  latch.lift();
});

it('takes a word in the middle of a name for what it is', async () => {
  const bell = vi.fn();
  const kiln = new Kiln({ bell });
  await vi.waitFor(() => expect(bell).toHaveBeenCalledTimes(1));
  kiln.noteRunLength(4);
  await sleep(30); // purpose: absence
  expect(bell).toHaveBeenCalledTimes(1);
});

it('reads the sentence that says what the pause is for', async () => {
  const kiln = new Kiln();
  kiln.fire(2);
  // Give the log time to catch up. The first line must not be trusted, as it is never dated.
  await sleep(30); // expect: sleep-before-assert
  expect(kiln.journal().length).toBe(2);
});

it('tries until a call goes through', async () => {
  while (!stop.aborted) {
    try {
      await sleep(30); // role: poll-step
      await knock();
      return;
    } catch {}
  }
});

const breathe = (ms: number) =>
  new Promise((done) => setTimeout(() => setTimeout(() => setTimeout(done, 1), Math.max(ms, 2)), 1));

it('sleeps through three timers', async () => {
  const kiln = new Kiln();
  kiln.start();
  await breathe(30); // expect: sleep-before-assert
  expect(kiln.state).toBe('hot');
});

it('asks a wrapper about a part', async () => {
  const panel = mountPanel();
  panel.type('glaze');
  await sleep(30); // expect: sleep-before-assert
  expect(panel.exists('.hint')).toBe(true);
});

it('stays under a bound that is chosen', async () => {
  const chunks = pipeKiln();
  await sleep(30); // purpose: absence
  expect(chunks.length).toBeLessThan(isSmall ? 5 : 9);
});

it('expects another pattern', async () => {
  const kiln = new Kiln();
  expect(kiln.label).toMatch(/^cold/);
  kiln.light();
  await sleep(30); // expect: sleep-before-assert
  expect(kiln.label).toMatch(/^hot/);
});

it('is given its checks', async ({ equal }) => {
  const kiln = new Kiln();
  kiln.start();
  await sleep(30); // expect: sleep-before-assert
  equal(kiln.shelves.length, 2);
});

function pause(ms: number) {
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done, ms)));
}

it('sleeps after a frame', async () => {
  const kiln = new Kiln();
  kiln.start();
  await pause(30); // expect: sleep-before-assert
  expect(kiln.lamp.style.display).not.toBe('none');
});
