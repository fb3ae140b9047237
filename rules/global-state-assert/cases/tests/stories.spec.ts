import { expect, test } from '@playwright/test';

test.describe.serial('a basket', () => {
  const basket: string[] = [];

  test('takes tea', () => {
    basket.push('tea');
    expect(basket).toHaveLength(1); // quiet: the suite is marked as a story
  });

  test('takes jam too', () => {
    basket.push('jam');
    expect(basket).toHaveLength(2); // quiet: the same
  });
});

test.describe('any shelf', () => {
  let shelf: string[] = [];

  function behavesLikeAShelf() {
    test('takes tea', () => {
      shelf.push('tea');
      expect(shelf).toHaveLength(1); // quiet: the suite that calls this resets it
    });

    test('takes jam', () => {
      shelf.push('jam');
    });
  }

  test.describe('of wood', () => {
    test.beforeEach(() => {
      shelf = [];
    });
    behavesLikeAShelf();
  });
});
