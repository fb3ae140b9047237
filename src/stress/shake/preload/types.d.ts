/** `settings.json`, which lies beside the preload. `schedule.rs` writes it. */
interface Settings {
  root: string;
  seed: number;
  /** Exactly these are made late. Without them, the seed chooses. */
  delays: Delay[] | null;
  /** For each test file, how long its process lived with no delays. */
  lifetimes: Record<string, number>;
}

type Kind = "connect" | "accept" | "write" | "read" | "close" | "file" | "dns" | "work" | "exit" | "stall";

interface Delay {
  file: string;
  test: string;
  kind: Kind;
  /** `path:line` */
  site: string;
  /** Among those of its kind and site in its test, from 1. */
  nth: number;
  ms: number;
}

/** The test that is running. Its name is empty before the first of a file. */
interface Running {
  file: string;
  name: string;
  capMs?: number;
}

/** Node.js and the runners publish no types for their insides. */
// oxlint-disable-next-line no-explicit-any
type Inner = any;
