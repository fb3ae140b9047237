export default {
  retries: process.env.CI ? 2 : 0, // expect: retry-mask
  use: { client: { retries: 3 } }, // quiet: not the runner's setting
};
