import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as pause } from "node:timers/promises";

const PATIENCE_MS = 45;

async function send(port, method, headers) {
  const sent = request({ host: "127.0.0.1", port, method, headers, agent: false }).end(); // late
  const [response] = await once(sent, "response");
  return response.resume().statusCode;
}

/** Tries once more if the bank is slow and has no record of the charge. Gives all that it has sent. */
export async function charge(port) {
  const headers = process.env.REPAIRED ? { key: "order-1" } : {};
  const first = send(port, "POST", headers);
  const status = await Promise.race([first, pause(PATIENCE_MS)]); // late
  if (status || (await send(port, "GET")) === 200) return [first];
  return [first, send(port, "POST", headers)];
}
