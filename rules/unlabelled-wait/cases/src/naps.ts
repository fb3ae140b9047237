export const nap = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
