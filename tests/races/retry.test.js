import assert from "node:assert";
import { once } from "node:events";
import { createServer } from "node:http";
import { charge } from "./retry.js";

test("a card is charged once", async () => {
  const charges = new Set();
  const bank = createServer((request, response) => {
    if (request.method === "POST") charges.add(request.headers.key ?? Symbol());
    response.writeHead(charges.size > 0 ? 200 : 404).end();
  });
  await once(bank.listen(0, "127.0.0.1"), "listening");
  await Promise.all(await charge(bank.address().port));
  bank.close();
  assert.equal(charges.size, 1);
});
