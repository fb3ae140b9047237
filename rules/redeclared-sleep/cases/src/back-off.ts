export const backOff = (ms: number) => new Promise((wake) => setTimeout(wake, ms)); // quiet: product code
