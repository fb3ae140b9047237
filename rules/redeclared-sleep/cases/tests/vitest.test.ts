import { setTimeout as timer } from 'node:timers/promises'; // quiet: an import, not a declaration
import { expect, test, vi } from 'vitest';
import { breathe, warmPrinter } from './support/printer';
import { pause } from './support/wait';

const SPOOL_MS = 40;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)); // expect: redeclared-sleep

async function settle(): Promise<void> { // expect: redeclared-sleep
  await new Promise<void>((resolve) => {
    setTimeout(() => resolve(), SPOOL_MS);
  });
}

const drain = () => pause(SPOOL_MS * 2); // expect: redeclared-sleep

async function seconds(count: number): Promise<void> { // expect: redeclared-sleep
  await timer(count * 1000);
}

const flush = () => new Promise((resolve) => setTimeout(resolve, 0)); // quiet: zero delay

const nextTurn = () => new Promise((resolve) => setTimeout(resolve)); // quiet: no duration

async function tick(ms: number): Promise<void> { // quiet: advances a fake clock
  await vi.advanceTimersByTimeAsync(ms);
}

function late<T>(value: T, ms: number): Promise<T> { // quiet: delivers a value
  return new Promise((resolve) => setTimeout(() => resolve(value), ms));
}

function jamAfter(ms: number): Promise<never> { // quiet: delivers an error
  return new Promise((_, reject) => setTimeout(() => reject(new Error('jam')), ms));
}

async function slowTray(): Promise<string> { // quiet: returns a value after its delay
  await pause(10);
  return 'A4';
}

test('prints', async () => {
  const printer = await warmPrinter();
  await sleep(10); // quiet: a call, not a declaration
  await settle();
  await drain();
  await seconds(1);
  await breathe();
  await flush();
  await nextTurn();
  expect(await printer.print(late('page', 10), slowTray)).toBe(1);
  await expect(printer.print(jamAfter(10), slowTray)).rejects.toThrow('jam');
});

test('declares one in its body', async () => {
  const moment = () => timer(15); // expect: redeclared-sleep
  await moment();
});

test('goes to standby', async () => {
  const printer = await warmPrinter();
  vi.useFakeTimers();
  await tick(60_000);
  vi.useRealTimers();
  expect(printer.state).toBe('standby');
});
