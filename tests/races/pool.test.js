import assert from "node:assert";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { Pool } from "./pool.js";

test("two callers get two connections", async () => {
  const server = createServer((socket) => socket.on("data", (data) => socket.write(data)).on("error", () => {})); // late
  await once(server.listen(0, "127.0.0.1"), "listening"); // late
  const pool = new Pool(server.address().port);
  pool.idle.push(await pool.open());
  const first = pool.take();
  await pause(40); // late
  const taken = await Promise.all([first, pool.take()]);
  taken.forEach((it) => it.destroy());
  server.close();
  assert.ok(taken[0] !== taken[1], "one connection was handed out twice");
});
