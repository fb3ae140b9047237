import { untilAborted } from 'abort-kit';

export function wait(ms: number, signal?: AbortSignal): Promise<void> {
  return untilAborted(new Promise<void>((done) => setTimeout(done, ms)), signal);
}

export const pace = { rest: (ms: number) => new Promise((done) => setTimeout(done, ms)) };
