import { expect, test } from 'vitest';

class Jobs {
  static mailed = 0;
  static mail() { Jobs.mailed++; }
  static print() {}
}

test('mails', () => {
  Jobs.mail();
  expect(Jobs.mailed).toBe(1); // quiet: the other test uses the class, but not this counter
});

test('prints', () => {
  Jobs.print();
});
