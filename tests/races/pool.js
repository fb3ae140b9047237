import { once } from "node:events";
import { connect } from "node:net";

export class Pool {
  idle = [];

  constructor(port) {
    this.port = port;
  }

  async open() {
    const socket = connect(this.port, "127.0.0.1");
    await once(socket, "connect");
    return socket;
  }

  async take() {
    const socket = process.env.REPAIRED ? this.idle.pop() : this.idle.at(-1);
    if (!socket) return this.open();
    socket.write("ping"); // late
    await once(socket, "data");
    this.idle = this.idle.filter((it) => it !== socket);
    return socket;
  }
}
