const assert = require('node:assert');
const { get } = require('node:http');
const { test } = require('node:test');
const { client, shop } = require('shop');

test('two pages', (t, done) => {
  get(shop.url('/tea'), (reply) => assert.equal(reply.statusCode, 200));
  get(shop.url('/jam'), (reply) => { // expect: early-teardown
    assert.equal(reply.statusCode, 404);
    done();
  });
});

test('a countdown', (t, done) => {
  let left = 2;
  get(shop.url('/tea'), (reply) => {
    assert.equal(reply.statusCode, 200);
    if (--left === 0) done();
  });
  get(shop.url('/jam'), () => { // quiet: either may end it
    if (--left === 0) done();
  });
});

test('one connection', (t, done) => {
  const line = client();
  line.get('tea', (count) => assert.equal(count, 1));
  line.get('jam', () => done()); // quiet: its replies come in order
});

const till = client();

test('a connection of the whole file', (t, done) => {
  till.get('tea', (count) => assert.equal(count, 1));
  till.get('jam', () => done()); // quiet: its replies come in order
});

test('one agent', (t, done) => {
  get(shop.url('/tea'), { agent: shop.agent }, (reply) => assert.equal(reply.statusCode, 200));
  get(shop.url('/jam'), { agent: shop.agent }, () => done()); // quiet: the agent may queue them
});
