export function wait(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = () => {
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    setTimeout(finish, ms);
    signal?.addEventListener('abort', finish);
  });
}
