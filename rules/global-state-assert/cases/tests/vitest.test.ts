import { checkOut } from 'acme';
import { describe, expect, test } from 'vitest';
import { Session } from '../src/session';

const receipts: string[] = [];
const currencies = ['EUR', 'GBP'];
const refunds: string[] = [];
let charges = 0;

test('keeps a receipt', () => {
  receipts.push(checkOut('tea'));
  expect(receipts).toHaveLength(1); // expect: global-state-assert
});

test('keeps another receipt', () => {
  const before = receipts.length;
  const receipt = checkOut('jam');
  receipts.push(receipt);
  expect(receipts).toContain(receipt); // quiet: looks up its own entry
  expect(receipts.length).toBe(before + 1); // quiet: compares with an earlier reading
});

test('charges once', () => {
  checkOut('tea', { onCharge: () => charges++ });
  expect(charges).toBe(1); // expect: global-state-assert
});

test('charges for a gift', () => {
  expect(checkOut('gift', { onCharge: () => charges++ })).toBe('gift');
});

test('lists currencies', () => {
  expect(currencies).toEqual(['EUR', 'GBP']); // quiet: never changed
});

test('refunds', () => {
  refunds.push(checkOut('tea'));
  expect(refunds).toEqual(['tea']); // quiet: no other test touches it
});

test('has a list of its own', () => {
  const receipts = [checkOut('tea')];
  expect(receipts).toHaveLength(1); // quiet: a local with the same name
});

describe('a static field', () => {
  test('opens a session', () => {
    Session.open.add('ada');
    expect(Session.open.has('ada')).toBe(true); // quiet: looks up its own entry
  });

  test('closes a session', () => {
    Session.open.add('bob');
    Session.open.delete('bob');
    expect(Session.open.size).toBe(0); // expect: global-state-assert
  });
});
