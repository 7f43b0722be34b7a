// The project with a remote and pull requests, as it is first committed, and what the scripts then write into it.
import { CHECKED_PROJECT } from './tests';

const RETRY = `import { charge, GatewayTimeout, newKey } from '../gateway';
import type { Order, Receipt } from '../orders';
import { sleep } from '../time';

const ATTEMPTS = 3;

/** Charges an order, and tries again when the gateway times out. */
export async function chargeWithRetry(order: Order): Promise<Receipt> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await charge(order, newKey());
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      await sleep(500);
    }
  }
}
`;

const TOTAL = `import { shipping } from './shipping.js';

/** What the customer pays, in cents. */
export function total(items) {
  const goods = items.reduce((sum, item) => sum + item.price * item.count, 0);
  return goods + shipping(goods);
}
`;

export const STOREFRONT = {
  ...CHECKED_PROJECT,
  'src/checkout/retry.ts': RETRY,
  'src/cart/total.js': TOTAL,
  'src/cart/shipping.js': 'export const shipping = (goods) => (goods >= 5000 ? 0 : 490);\n',
  'test/shipping.test.js': `import { shipping } from '../src/cart/shipping.js';

test('a large order ships free', shipping(5000), 0);
`,
  'test/total.test.js': `import { total } from '../src/cart/total.js';

const mug = { price: 1200, count: 1 };
const plates = { price: 900, count: 6 };

test('a small order pays for shipping', total([mug]), 1690);
test('every item counts', total([mug, plates]), 6600);
`,
};

export const RETRY_COMMITTED = { 'src/checkout/retry.ts': RETRY.replace('sleep(500)', 'sleep(250 * 2 ** attempt)') };

export const RETRY_EDITS = {
  'src/checkout/retry.ts': RETRY_COMMITTED['src/checkout/retry.ts']
    .replace(
      '  for (let',
      '  // One key for every attempt, so that the gateway sees one payment.\n  const key = newKey();\n  for (let',
    )
    .replace('order, newKey()', 'order, key')
    .replace('attempt === ATTEMPTS', 'attempt === ATTEMPTS || !(error instanceof GatewayTimeout)'),
  'src/checkout/retry.test.ts': `import { expect, test } from 'vitest';
import { fakeGateway, someOrder } from '../testing';
import { chargeWithRetry } from './retry';

test('a retried checkout is charged once', async () => {
  const gateway = fakeGateway({ timeouts: 2 });
  await chargeWithRetry(someOrder());
  expect(gateway.attempts).toHaveLength(3);
  expect(gateway.payments).toHaveLength(1);
});
`,
};

/** The first turn's work has a fault, which its own test finds. */
export const DISCOUNT_EDITS = {
  'src/cart/discount.js': `const CODES = new Map([
  ['WELCOME', { percent: 10 }],
  ['GIFT20', { cents: 2000 }],
]);

/** What a code takes off the price of the goods, in cents. */
export function discount(goods, code) {
  const { percent = 0, cents = 0 } = CODES.get(code) ?? {};
  return Math.round((goods * percent) / 100) + cents;
}
`,
  'src/cart/total.js': `import { discount } from './discount.js';\n${TOTAL}`
    .replace('total(items)', 'total(items, code)')
    .replace('goods + shipping', 'goods - discount(goods, code) + shipping'),
  'test/discount.test.js': `import { total } from '../src/cart/total.js';

const mug = { price: 1200, count: 1 };

test('WELCOME takes off a tenth', total([mug], 'WELCOME'), 1570);
test('an unknown code takes off nothing', total([mug], 'FREE'), 1690);
test('a gift code never pays the customer', total([mug], 'GIFT20'), 490);
`,
};

export const DISCOUNT_FIX = {
  'src/cart/discount.js': DISCOUNT_EDITS['src/cart/discount.js'].replace(/return (.*);/, 'return Math.min(goods, $1);'),
};
