// Decides which events are late, and writes each down.
const { appendFileSync } = require("node:fs");
const { running } = require("./running.cjs");
const { inProject } = require("./sites.cjs");

/** @type {Settings} */
const settings = require(`${__dirname}/settings.json`);

/** The runs have seeds that count up, and so take a test's places in turn: one in so many each time. */
const [PLACES, PLACES_OF_STALLS] = [5, 7];
/** The chance of being late: for the first event of a place that has its turn, for a later one, and for any other. */
const [CHANCE_OF_FIRST, CHANCE_OF_LATER, CHANCE] = [0.85, 0.5, 0.02];
const CHANCE_OF_ALONE = 0.5;
/** @type {[number, number][]} */
const [SHORT_MS, LONG_MS] = [[2, 50], [50, 200]];
/** The delays of a test add up to no more than this, and this share of its time-out. */
const [MOST_MS, SHARE_OF_CAP] = [400, 0.1];
/** Those of a process add up to so many times the rest of its life: more while it is young, as code runs slower after each pause. */
const [TIMES_YOUNG, YOUNG_MS, TIMES_OLD] = [1.5, 400, 0.75];
/** How far the last of them may go past that. */
const OVERDRAFT_MS = 50;

// Taken now, as a fake clock replaces them.
const { setTimeout, setImmediate, clearTimeout } = globalThis;
const now = performance.now.bind(performance);

/** @typedef {{ file: string, test: string, leftMs: number, counts: Map<string, number>, places: string[][], random: () => number }} Scope */
/** @type {Map<string, Scope>} */
const scopes = new Map();
/** For how long anything has been late, and when that ends. Delays that overlap take no longer than one. */
let [spentMs, lateUntil] = [0, 0];

/** Numbers from 0 to 1 that follow from the seed and some words: FNV-1a, then a Weyl sequence through MurmurHash3's mixer.
 * @param {unknown[]} words */
function sequence(...words) {
  let state = 0x811c9dc5;
  for (const letter of [settings.seed, ...words].join()) state = Math.imul(state ^ letter.charCodeAt(0), 0x01000193);
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    const first = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
    return (second ^ (second >>> 16)) >>> 0;
  };
  return () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53;
}

/** @param {object} entry */
function log(entry) {
  appendFileSync(`${__dirname}/log.jsonl`, `${JSON.stringify(entry)}\n`);
}

function scope() {
  const test = running();
  if (!test) return undefined;
  const key = `${test.file} ${test.name}`;
  if (!scopes.has(key)) {
    if (scopes.size === 0) log({ reached: true });
    const file = inProject(test.file);
    const leftMs = Math.min(MOST_MS, (test.capMs || Infinity) * SHARE_OF_CAP);
    scopes.set(key, { file, test: test.name, leftMs, counts: new Map(), places: [[], []], random: sequence(file, test.name) });
  }
  return scopes.get(key);
}

/** @param {Scope} within @param {Omit<Delay, "ms">} event */
function chosen(within, { file, test, kind, site, nth }) {
  const [places, period] = kind === "stall" ? [within.places[0], PLACES_OF_STALLS] : [within.places[1], PLACES];
  if (nth === 1) places.push(kind + site);
  // One delay can undo another, so a place has other company in each round, and often none while it is late.
  const place = places.indexOf(kind + site);
  const shift = Math.floor(place / period) * Math.floor(settings.seed / period);
  const hasTurn = (place + shift + test.length + settings.seed) % period === 0;
  if (paidMs() > 0 && sequence(file, test, "alone")() < CHANCE_OF_ALONE) return 0;
  const draw = sequence(file, test, kind, site, nth);
  const chance = !hasTurn ? CHANCE : nth === 1 ? CHANCE_OF_FIRST : CHANCE_OF_LATER;
  if (draw() >= chance) return 0;
  const ownMs = now() + paidMs() - spentMs;
  const creditMs = TIMES_YOUNG * Math.min(ownMs, YOUNG_MS) + TIMES_OLD * Math.max(0, ownMs - YOUNG_MS) - spentMs;
  const [least, most] = hasTurn ? LONG_MS : SHORT_MS;
  const roomMs = creditMs > 0 ? Math.min(within.leftMs, creditMs + OVERDRAFT_MS) : 0;
  return Math.floor(Math.min(least * (most / least) ** draw(), paidMs() + roomMs));
}

/** How much longer something is late anyway. */
function paidMs() {
  return Math.max(0, lateUntil - now());
}

/** How many milliseconds late an event is to be. @param {Kind} kind @param {string | undefined} site */
function lateness(kind, site) {
  const within = site ? scope() : undefined;
  if (!within || !site) return 0;
  const nth = (within.counts.get(kind + site) ?? 0) + 1;
  within.counts.set(kind + site, nth);
  const event = { file: within.file, test: within.test, kind, site, nth };
  const isIt = (/** @type {Inner} */ delay) => Object.entries(event).every(([key, value]) => delay[key] === value);
  const ms = settings.delays ? (settings.delays.find(isIt)?.ms ?? 0) : chosen(within, event);
  if (ms > 0) {
    const addedMs = Math.max(0, ms - paidMs());
    within.leftMs -= addedMs;
    spentMs += addedMs;
    lateUntil = Math.max(lateUntil, now() + ms);
    log({ delay: [{ ...event, ms }, addedMs] });
  }
  return ms;
}

/** The thread may stand still before its next turn, as one does that has lost its core. @param {string | undefined} site */
function stall(site) {
  const ms = lateness("stall", site);
  // Until a set time, so that the stalls of one turn overlap as other delays do.
  const until = now() + ms;
  if (ms > 0) setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, until - now()));
}

/** Does something now, or `ms` from now. @param {number} ms @param {() => void} action */
function after(ms, action) {
  if (ms > 0) setTimeout(action, ms);
  else action();
}

module.exports = { after, clearTimeout, lateness, log, now, scope, setTimeout, settings, stall };
