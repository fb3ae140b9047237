import { describe, expect, it } from 'vitest';
import kit from 'shop-kit';

describe('a till', () => {
  kit.testWithTill('opens', async (till) => {
    await new Promise((resolve) => setTimeout(resolve, 40)); // expect: unlabelled-wait
    till.open();
  });

  kit.stockWith('tea', async () => {
    await new Promise((resolve) => setTimeout(resolve, 40)); // quiet: a callback that is no test
  });

  it('is counted', (done) => {
    setTimeout(() => { // expect: unlabelled-wait
      kit.count((error, total) => {
        expect(total).toBe(0);
        done();
      });
    }, 40);
    setTimeout(() => kit.on('sale', (sale) => expect(sale.total).toBe(1)), 40); // quiet: it only subscribes
  });
});
