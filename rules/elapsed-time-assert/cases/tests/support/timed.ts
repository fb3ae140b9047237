export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  const result = await work();
  return { result, took: performance.now() - start };
}
