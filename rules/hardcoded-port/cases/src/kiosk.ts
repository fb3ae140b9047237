import { createServer } from 'node:http';

class Stall {
  constructor(protected readonly settings: { port?: number; till?: { port: number } }) {}
}

export class Kiosk extends Stall {
  constructor(settings: object) {
    super({ port: 0, ...settings });
  }

  open() {
    const { port } = this.settings;
    return createServer().listen({ port, host: 'localhost' });
  }
}
