import { spawn } from 'node:child_process';
import { createServer } from 'node:http';

export function startGateway(options: { port: number; backlog?: number }) {
  return createServer().listen(options.port);
}

export class Loopback {
  private ports = new Set<number>();

  listen(port: number) { this.ports.add(port); }
}

export function launch(port: number, workers: number) {
  return spawn('gateway', ['--port', String(port), '--workers', String(workers)]);
}

function open(this: object, port: number) {
  return createServer().listen(port);
}

export function restart(port: number) {
  return open.call({}, port);
}
