// The demo's projects as they are first committed, and what the scripts then write into them.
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

const CLUSTER = `name: production
version: "1.30"
nodes:
  count: 6
  size: large
`;

export const PROJECTS = {
  storefront: { 'src/checkout/retry.ts': RETRY, 'package.json': '{ "name": "storefront" }\n' },
  billing: { 'migrations/041-invoices.sql': 'CREATE TABLE invoices (id bigint PRIMARY KEY, total real NOT NULL);\n' },
  docs: {
    'quick-start.md': `# Quick start

1. Download the archive for your system.
2. Unpack it somewhere on your PATH.
3. Create an account, and confirm your address.
4. Make a token on the settings page.
5. Put the token in \`~/.shop/token\`.
6. Copy the sample project.
7. Run \`shop serve\`.
`,
  },
  api: { 'main.go': 'package main\n\nimport "net/http"\n\nfunc main() {\n\thttp.ListenAndServe(":8080", nil)\n}\n' },
  search: { 'reindex.py': 'def reindex(products, index):\n    for product in products:\n        index.put(product)\n' },
  infra: { 'cluster.yaml': CLUSTER },
  design: { 'tokens.css': ':root {\n  --canvas: white;\n}\n' },
};

export const EDITS = {
  'src/checkout/retry.ts': RETRY.replace(
    '  for (let',
    '  // One key for every attempt, so that the gateway sees one payment.\n  const key = newKey();\n  for (let',
  )
    .replace('order, newKey()', 'order, key')
    .replace('attempt === ATTEMPTS', 'attempt === ATTEMPTS || !(error instanceof GatewayTimeout)')
    .replace('sleep(500)', 'sleep(250 * 2 ** attempt)'),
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
  'migrations/042-invoice-cents.sql': `BEGIN;
ALTER TABLE invoices ADD COLUMN total_cents bigint;
UPDATE invoices SET total_cents = round(total * 100);
ALTER TABLE invoices ALTER COLUMN total_cents SET NOT NULL;
ALTER TABLE invoices DROP COLUMN total;
COMMIT;
`,
  'quick-start.md': `# Quick start

1. Install it: \`npm install --global shop\`.
2. Sign in: \`shop login\`.
3. Run \`shop serve\`.
`,
  'limiter.go': `package main

import "time"

// Limiter allows each client 100 requests a minute.
type Limiter struct {
\tsince  time.Time
\tcounts map[string]int
}

func (l *Limiter) Allow(client string) bool {
\tif time.Since(l.since) > time.Minute {
\t\tl.since, l.counts = time.Now(), map[string]int{}
\t}
\tl.counts[client]++
\treturn l.counts[client] <= 100
}
`,
  'cluster.yaml': CLUSTER.replace('1.30', '1.31'),
};
