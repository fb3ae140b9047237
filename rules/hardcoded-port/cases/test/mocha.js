const net = require('net');

let nextPort = 4300;

describe('gateway', function () {
  before(function () {
    net.createServer().listen(process.env.GATEWAY_PORT || 4240); // expect: hardcoded-port
  });

  it('counts up from a base', function () {
    net.createServer().listen(nextPort++); // expect: hardcoded-port
  });

  it('takes the port it is given', function () {
    net.createServer().listen(Number(process.env.GATEWAY_PORT ?? 0)); // quiet: falls back to 0
  });
});
