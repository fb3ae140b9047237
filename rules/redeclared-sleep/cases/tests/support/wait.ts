export function pause(ms: number): Promise<void> { // quiet: the shared helper
  return new Promise((resolve) => setTimeout(resolve, ms));
}
