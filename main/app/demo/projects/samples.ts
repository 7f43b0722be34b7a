// The demo's small projects, one for each status, as they are first committed, and what the scripts then write into them.
const CLUSTER = `name: production
version: "1.30"
nodes:
  count: 6
  size: large
`;

const SERVER = `package main

import "net/http"

func main() {
\thttp.ListenAndServe(":8080", routes())
}
`;

/** A commit that reaches the base of the rate limiter's branch, and changes a line that its agent changes too. */
export const API_ON_MAIN = { 'main.go': SERVER.replace(':8080', ':3000') };
export const API_MERGED = { 'main.go': API_ON_MAIN['main.go'].replace('routes()', 'limited(routes())') };

export const SAMPLES = {
  billing: { 'migrations/041-invoices.sql': 'CREATE TABLE invoices (id bigint PRIMARY KEY, total real NOT NULL);\n' },
  api: { 'main.go': SERVER },
  search: { 'reindex.py': 'def reindex(products, index):\n    for product in products:\n        index.put(product)\n' },
  infra: { 'cluster.yaml': CLUSTER },
  design: { 'tokens.css': ':root {\n  --canvas: white;\n}\n' },
};

export const EDITS = {
  'migrations/042-invoice-cents.sql': `BEGIN;
ALTER TABLE invoices ADD COLUMN total_cents bigint;
UPDATE invoices SET total_cents = round(total * 100);
ALTER TABLE invoices ALTER COLUMN total_cents SET NOT NULL;
ALTER TABLE invoices DROP COLUMN total;
COMMIT;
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
  'main.go': SERVER.replace('routes()', 'limited(routes())'),
  'cluster.yaml': CLUSTER.replace('1.30', '1.31'),
};
