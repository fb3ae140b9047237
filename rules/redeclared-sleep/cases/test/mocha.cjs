const util = require('util');
const { Printer } = require('acme');

const wait = util.promisify(setTimeout); // expect: redeclared-sleep
const readFile = util.promisify(require('fs').readFile); // quiet: promisifies something else

const idle = function (ms) { // expect: redeclared-sleep
  return new Promise(function (resolve) {
    setTimeout(resolve, ms);
  });
};

function sleep(printer) { // quiet: only the name suggests a delay
  return printer.setPower('standby');
}

describe('printer', function () {
  it('sleeps after a job', async function () {
    const printer = new Printer();
    await printer.print(await readFile('page.ps'));
    await wait(10);
    await idle(10);
    await sleep(printer);
  });
});
