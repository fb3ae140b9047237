import assert from "node:assert";
import { EventEmitter, once } from "node:events";
import { connect, createServer } from "node:net";

test("an order is audited", async () => {
  const [audit, heard] = [[], new EventEmitter()];
  const server = createServer((socket) => {
    socket.on("data", (data) => {
      if (String(data) === "order") socket.end("done");
      else heard.emit("audit", audit.push(String(data)));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const audited = once(heard, "audit");
  const log = connect(server.address().port, "127.0.0.1");
  await once(log, "connect");
  log.end("one order"); // late
  const shop = connect(server.address().port, "127.0.0.1");
  await once(shop, "connect");
  await once(shop.end("order"), "data");
  if (process.env.REPAIRED) await audited;
  server.close();
  assert.deepEqual([...audit], ["one order"]);
});
