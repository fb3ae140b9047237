import assert from "node:assert";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFile, mkdtemp, readFile, rm } from "node:fs/promises";
import * as http from "node:http";
import * as http2 from "node:http2";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import * as tls from "node:tls";
import { promisify } from "node:util";

const words = Array.from({ length: 30 }, (_, at) => `${at},`);

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

async function sendEach(stream) {
  for (const word of words) await new Promise((sent) => stream.write(word, sent));
  stream.end();
}

async function echoed(server, socket) {
  const [answer] = await Promise.all([text(socket), sendEach(socket)]);
  server.close();
  return answer;
}

test("a socket's data stays whole and in order", async () => {
  const server = createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket));
  assert.equal(await echoed(server, connect(await portOf(server), "127.0.0.1")), words.join(""));
});

test("so it does under TLS", async () => {
  const [psk, shared] = [Buffer.alloc(32, 7), { ciphers: "PSK+HIGH", maxVersion: "TLSv1.2", allowHalfOpen: true }];
  const server = tls.createServer({ ...shared, pskCallback: () => psk }, (socket) => socket.pipe(socket));
  const peer = { host: "127.0.0.1", port: await portOf(server), checkServerIdentity() {} };
  const socket = tls.connect({ ...shared, ...peer, pskCallback: () => ({ psk, identity: "shop" }) });
  assert.equal(await echoed(server, socket), words.join(""));
});

test("and under HTTP/2", async () => {
  const server = http2.createServer((request, response) => request.pipe(response));
  const session = http2.connect(`http://127.0.0.1:${await portOf(server)}`);
  assert.equal(await echoed(server, session.request({ ":method": "POST" })), words.join(""));
  session.close();
});

test("each request gets its own answer", async () => {
  const server = http.createServer((request, response) => response.end(request.url));
  const origin = `http://127.0.0.1:${await portOf(server)}`;
  const paths = ["/a", "/b", "/c"];
  const answers = await Promise.all(paths.map(async (path) => (await fetch(origin + path)).text()));
  server.close().closeAllConnections();
  assert.deepEqual(answers, paths);
});

test("a subprocess's output comes before its close", async () => {
  const child = spawn("echo", ["done"]);
  let output = "";
  child.stdout.on("data", (data) => (output += data));
  await once(child, "close");
  assert.equal(output, "done\n");
  assert.equal((await promisify(execFile)("echo", ["again"])).stdout, "again\n");
});

test("a file operation has happened when it completes", async () => {
  const folder = await mkdtemp(join(tmpdir(), "sound-"));
  for (const word of ["a", "b", "c"]) await appendFile(join(folder, "log"), word);
  assert.equal(await readFile(join(folder, "log"), "utf8"), "abc");
  await rm(folder, { recursive: true });
  await assert.rejects(readFile(join(folder, "log")), { code: "ENOENT" });
});

test("timers and microtasks keep their order", async () => {
  const seen = [];
  const fired = ["first", "second"].map((name) => new Promise((done) => setTimeout(() => done(seen.push(name)), 1)));
  queueMicrotask(() => seen.push("microtask"));
  await Promise.all(fired);
  assert.equal(seen.join(), "microtask,first,second");
});

test("late events come under a fake clock, which they do not move", async () => {
  const [real, pending] = [globalThis.setTimeout, []];
  globalThis.setTimeout = (callback) => pending.push(callback);
  try {
    assert.ok(await readFile("package.json", "utf8"));
  } finally {
    globalThis.setTimeout = real;
  }
  assert.equal(pending.length, 0);
});
