import axios from 'axios';
import { test, vi } from 'vitest';

vi.mock('axios');

const download = (url) => axios.get(url);

test('through a mocked module', async () => {
  await download('https://prices.example.com'); // quiet: the client is replaced
});
