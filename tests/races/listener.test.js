import assert from "node:assert";
import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";

test("the oven rings", async () => {
  const oven = new EventEmitter();
  const early = process.env.REPAIRED && once(oven, "ring");
  setTimeout(() => oven.emit("ring", "rye"), 40); // late
  await readFile("package.json"); // late
  assert.deepEqual(await (early || once(oven, "ring")), ["rye"]);
});
