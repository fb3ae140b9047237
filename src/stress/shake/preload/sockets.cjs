// A socket is made late by not reading it for a while. Its data waits in the kernel, in order, and
// TLS and HTTP see only what a slow network would show them.
const net = require("node:net");
const { after, clearTimeout, lateness, now, setTimeout, stall } = require("./schedule.cjs");
const { asOrigin, site } = require("./sites.cjs");
const wrap = require("./wrap.cjs");

/** One end of a connection, or a pipe from a subprocess. */
class End {
  /** @type {WeakMap<object, End>} */
  static byHandle = new WeakMap();
  /** @type {Map<string, End>} */
  static byPorts = new Map();

  heldUntil = 0;
  /** @type {NodeJS.Timeout | undefined} */
  timer;
  /** Its own port and its peer's. @type {number[]} */
  ports = [];
  isClient = false;
  isShut = false;
  /** How long its peer is to be held, if that has not been accepted yet. */
  peerHeldUntil = 0;

  /** @param {Inner} handle @param {string} origin */
  constructor(handle, origin) {
    this.handle = handle;
    this.origin = origin;
    End.byHandle.set(handle, this);
    wrap(handle, "readStart", (original, self, args) => (this.timer ? 0 : Reflect.apply(original, self, args)));
    wrap(handle, "close", (original, self, args) => {
      clearTimeout(this.timer);
      End.byHandle.delete(handle);
      if (End.byPorts.get(this.ports.join()) === this) End.byPorts.delete(this.ports.join());
      return Reflect.apply(original, self, args);
    });
  }

  /** @param {Inner} socket */
  static of(socket) {
    return End.byHandle.get(socket?._handle?._parent ?? socket?._handle);
  }

  /** @param {number | undefined} peerPort */
  register(peerPort) {
    const own = port(this.handle, "getsockname");
    if (!own || !peerPort) return;
    this.ports = [own, peerPort];
    End.byPorts.set(this.ports.join(), this);
  }

  peer() {
    return End.byPorts.get([this.ports[1], this.ports[0]].join());
  }

  /** @param {number} ms */
  hold(ms) {
    if (ms <= 0 || now() + ms <= this.heldUntil) return;
    this.heldUntil = now() + ms;
    this.handle.readStop();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (this.handle.reading) this.handle.readStart();
    }, ms);
  }

  /** What is about to be sent may reach a peer in this process late. Says whether there is one.
   * @param {Kind} kind @param {string | undefined} from */
  send(kind, from) {
    const peer = this.peer();
    if (this.isShut || !(peer || (this.isClient && listening.has(this.ports[1])))) return false;
    const ms = lateness(kind, from);
    this.peerHeldUntil = Math.max(this.peerHeldUntil, now() + ms);
    peer?.hold(ms);
    return true;
  }
}

/** The ports of this process's servers. @type {Set<number | undefined>} */
const listening = new Set();
/** The prototypes that have been wrapped. Node.js does not export their classes. @type {WeakSet<object>} */
const wrapped = new WeakSet();

/** @param {Inner} prototype @param {string[]} names @param {Parameters<typeof wrap>[2]} around */
function wrapOnce(prototype, names, around) {
  if (!wrapped.has(prototype)) names.forEach((name) => wrap(prototype, name, around));
  wrapped.add(prototype);
}

/** @param {Inner} handle @param {string} getter @returns {number | undefined} */
function port(handle, getter) {
  const address = { port: undefined };
  handle[getter]?.(address);
  return address.port;
}

/** @type {Parameters<typeof wrap>[2]} */
function connecting(original, handle, args) {
  const [request, , peerPort] = args;
  const [from, result] = [site(), Reflect.apply(original, handle, args)];
  if (!from || result !== 0) return result;
  const end = End.byHandle.get(handle) ?? new End(handle, from);
  end.isClient = true;
  end.register(peerPort);
  const ms = lateness("connect", from);
  wrap(request, "oncomplete", (complete, self, given) => after(ms, () => Reflect.apply(complete, self, given)));
  stall(from);
  return result;
}

/** Connections are accepted in the order in which they came. @param {Inner} server @param {string} from */
function accepting(server, from) {
  const [listener, own] = [server._handle, port(server._handle, "getsockname")];
  /** @type {{ accept: () => void, isDue: boolean }[]} */
  const backlog = [];
  if (own) listening.add(own);
  server.once("close", () => listening.delete(own));
  wrap(listener, "onconnection", (original, self, [error, handle]) => {
    const end = error ? undefined : new End(handle, from);
    end?.register(port(handle, "getpeername"));
    end?.hold((end.peer()?.peerHeldUntil ?? 0) - now() - 1);
    const accept = () => (server._handle === listener ? original.call(self, error, handle) : handle?.close());
    const entry = { accept, isDue: false };
    backlog.push(entry);
    after(lateness("accept", from), () => {
      entry.isDue = true;
      while (backlog[0]?.isDue) backlog.shift()?.accept();
    });
  });
}

/** @param {Kind} kind @returns {Parameters<typeof wrap>[2]} */
function sending(kind) {
  return (original, socket, args) => {
    const end = End.of(socket);
    if (end && !socket.connecting) {
      const from = site(end.origin);
      const isLocal = end.send(kind, from);
      end.isShut ||= kind === "close";
      const awaitsAnswer = kind === "write" && (end.isClient || !isLocal) && !socket._readableState.ended;
      if (awaitsAnswer) end.hold(lateness("read", from));
      if (kind === "write") stall(from);
    }
    return Reflect.apply(original, socket, args);
  };
}

/** HTTP/2 writes to its socket from native code, so it is met where a stream is opened or written to.
 * @type {Parameters<typeof wrap>[2]} */
function sendingFrames(original, self, args) {
  const socket = (self.session ?? self).socket;
  const end = socket && End.byPorts.get([socket.localPort, socket.remotePort].join());
  const from = end && site(end.origin);
  if (end && !end.send("write", from)) end.hold(lateness("read", from));
  const result = Reflect.apply(original, self, args);
  if (result?.session) wrapOnce(Object.getPrototypeOf(Object.getPrototypeOf(result)), ["_write", "_writev", "_final"], sendingFrames);
  return result;
}

function install() {
  wrap(net.Socket.prototype, "connect", (original, socket, args) => {
    const result = asOrigin(original, socket, args);
    const handle = socket._handle?._parent ?? socket._handle;
    if (handle) wrapOnce(Object.getPrototypeOf(handle), ["connect", "connect6"], connecting);
    return result;
  });
  wrap(net.Server.prototype, "listen", asOrigin);
  wrap(net.Server.prototype, "_listen2", (original, server, args) => {
    const [from, result] = [site(), Reflect.apply(original, server, args)];
    if (from && server._handle) accepting(server, from);
    return result;
  });
  wrap(net.Socket.prototype, "_writeGeneric", sending("write"));
  wrap(net.Socket.prototype, "_final", sending("close"));
  wrap(net.Socket.prototype, "_destroy", sending("close"));
  wrap(globalThis, "fetch", asOrigin);
  for (const client of [require("node:http"), require("node:https")]) {
    wrap(client, "request", asOrigin);
    wrap(client, "get", asOrigin);
  }
  wrap(require("node:http2"), "connect", (original, self, args) => {
    const session = asOrigin(original, self, args);
    wrapOnce(Object.getPrototypeOf(session), ["request"], sendingFrames);
    return session;
  });
}

module.exports = { End, install };
