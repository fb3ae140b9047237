const { afterEach, beforeAll, beforeEach, describe, expect, it } = require('@jest/globals');

describe('made anew before each test', () => {
  let basket;
  beforeEach(() => {
    basket = [];
  });

  it('holds tea', () => {
    basket.push('tea');
    expect(basket).toEqual(['tea']); // quiet: reset by a hook before
  });

  it('holds jam', () => {
    basket.push('jam');
    expect(basket).toEqual(['jam']); // quiet: reset by a hook before
  });
});

describe('cleared after each test', () => {
  const stock = new Map();
  afterEach(() => stock.clear());

  it('stocks tea', () => {
    stock.set('tea', 1);
    expect(stock.size).toBe(1); // quiet: reset by a hook after
  });

  it('stocks jam', () => {
    stock.set('jam', 1);
    expect(stock.get('jam')).toBe(1);
  });
});

describe('made once for the suite', () => {
  let orders;
  beforeAll(() => {
    orders = [];
  });

  it('orders tea', () => {
    orders.push('tea');
    expect(orders).toEqual(['tea']); // expect: global-state-assert
  });

  it('orders jam', () => {
    orders.length = 0;
    orders.push('jam');
    expect(orders).toEqual(['jam']); // quiet: reset in its first line
  });
});
