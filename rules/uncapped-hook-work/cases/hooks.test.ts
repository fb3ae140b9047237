import { beforeAll } from 'bun:test';
import { spawn, spawnSync } from 'node:child_process';

function compile() {
  spawnSync('tsc', ['--build'], { timeout: 60_000 });
}
import { build } from 'esbuild';

beforeAll(() => {
  compile(); // expect: uncapped-hook-work
});

beforeAll(async () => {
  await build({ entryPoints: ['main.ts'] }); // expect: uncapped-hook-work
});

beforeAll(() => {
  compile(); // quiet: the hook has its own time-out
}, 70_000);

beforeAll(() => {
  spawn('server'); // quiet: the hook does not wait for it
});

beforeAll(() => {
  spawnSync('mkdir', ['-p', 'out']); // quiet: a program that only touches a file or two
});
