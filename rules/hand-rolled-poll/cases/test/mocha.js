const { Cluster } = require('acme');

describe('cluster', function () {
  it('polls by recursion', function (done) {
    const cluster = new Cluster();
    function check() {
      if (cluster.stable) return done();
      setTimeout(check, 10); // expect: hand-rolled-poll
    }
    check();
  });

  it('polls on an interval', function (done) {
    const cluster = new Cluster();
    const timer = setInterval(() => { // expect: hand-rolled-poll
      if (cluster.stable) {
        clearInterval(timer);
        done();
      }
    }, 10);
  });

  it('sends heartbeats on an interval', async function () {
    const cluster = new Cluster();
    const timer = setInterval(() => cluster.heartbeat('a'), 10); // quiet: checks nothing
    await cluster.elected;
    clearInterval(timer);
  });
});
