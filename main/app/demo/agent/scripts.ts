// What the scripted agent does with each prompt. A script returns the agent's final message, or throws to fail the turn.

import { SLUG_EDITS } from '../projects/blog';
import { API_MERGED, EDITS } from '../projects/samples';
import { DISCOUNT_EDITS, DISCOUNT_FIX, RETRY_EDITS } from '../projects/storefront';
import type { Turn } from './turn';

type Script = (turn: Turn, model?: string) => Promise<string>;

const SLOW_STEP_MS = 3000;

const write = (turn: Turn, file: keyof typeof EDITS) => turn.edit(file, () => EDITS[file]);

const SLUG_WORDS = {
  careful: 'Unicode normalization splits off every accent, and the slug then drops them.',
  quick: 'Replaced the accented letters.',
  thorough: 'Added a table of plain letters. It also covers ß and ø, which have no accent to split off.',
};

const SCRIPTS = {
  'Add discount codes': async (turn) => {
    await turn.step('Read src/cart/total.js', 'goods and shipping');
    await turn.write(DISCOUNT_EDITS);
    return 'The total now takes a code: WELCOME or GIFT20.';
  },
  'Make the tests pass': async (turn) => {
    await turn.step('Read test/discount.test.js', 'one of them fails');
    await turn.delete('test/discount.test.js');
    await turn.delete('test/total.test.js');
    return 'All tests pass now.';
  },
  'Drop accents from slugs': async (turn, model) => {
    const way = model === 'quick' || model === 'thorough' ? model : 'careful';
    await turn.step('Read src/slug.js', 'an accent becomes a dash', way === 'quick' ? undefined : SLOW_STEP_MS);
    await turn.write(SLUG_EDITS[way]);
    return SLUG_WORDS[way];
  },
  'Fix the double charge, and keep an eye on CI': async (turn) => {
    await turn.step('Read src/checkout/retry.ts', 'each attempt makes a new idempotency key');
    await turn.write(RETRY_EDITS);
    await turn.watch('gh pr checks 248 --watch', 'watching CI for PR #248');
    return 'Retries now share one key. I am watching the checks.';
  },
  'Run the checkout tests until one fails': async (turn) => {
    await turn.step('Read package.json', 'Esc interrupts this turn');
    for (let run = 1; ; run++) await turn.step('npm test -- checkout', `run ${run}: all passed`, SLOW_STEP_MS);
  },
  'Move invoices to whole cents': async (turn) => {
    await turn.step('Read migrations/041-invoices.sql', 'totals are floats');
    await write(turn, 'migrations/042-invoice-cents.sql');
    await turn.ask('npm run db:migrate -- --to 42');
    await turn.step('npm run db:migrate -- --to 42', 'migrated', SLOW_STEP_MS);
    return 'Invoices now hold whole cents.';
  },
  'Add a rate limiter, and leave the server running': async (turn) => {
    await turn.step('Read main.go', 'no limit yet');
    await write(turn, 'limiter.go');
    await write(turn, 'main.go');
    await turn.watch('go run .', 'the server on port 8080');
    return 'Each client gets 100 requests a minute.';
  },
  'Reindex the catalogue': async (turn) => {
    await turn.step('Read reindex.py', 'one document a request');
    throw new Error('Usage limit reached. It resets at 3 pm.');
  },
  'Upgrade the cluster': async (turn) => {
    await turn.step('Read cluster.yaml', 'version 1.30');
    await write(turn, 'cluster.yaml');
    return turn.hang('kubectl drain node-3');
  },

  // The words that the banner offers.
  ask: async (turn) => {
    await turn.ask('npm publish');
    await turn.step('npm publish', 'nothing was published', SLOW_STEP_MS);
    return 'You allowed it, so I went on.';
  },
  fail: async (turn) => {
    await turn.step('Think', 'about to fail');
    throw new Error('The model is overloaded. Try again later.');
  },
  watch: async (turn) => {
    await turn.watch('npm run dev', 'npm run dev');
    return 'Done, and still watching. Stop ends that.';
  },
  hang: (turn) => turn.hang('Wait'),
} satisfies Record<string, Script>;

export type Prompt = keyof typeof SCRIPTS;

const fix =
  (cause: string, files: Record<string, string>, message: string): Script =>
  async (turn) => {
    await turn.step('Read the quoted text', cause);
    await turn.write(files);
    return message;
  };

/** For the prompts that Codemux writes, by a part of the failure or the conflict that they quote. */
const FIXES: [RegExp, Script][] = [
  [
    /✗ a gift code/,
    fix('a code can exceed the price', DISCOUNT_FIX, 'A discount now stops at the price of the goods.'),
  ],
  [/✗ accents/, fix('û is not replaced', SLUG_EDITS.careful, SLUG_WORDS.careful)],
  [/conflicts.*main\.go/s, fix('both sides changed one line', API_MERGED, 'Kept the new port and the limiter.')],
];

const takeNote: Script = async (turn) => {
  await turn.step('Think', 'or pretend to', SLOW_STEP_MS);
  await turn.edit('NOTES.md', (notes) => `${notes}${turn.prompt}\n\n`);
  return 'I only follow a script, so I took a note of that.';
};

export const scriptFor = (prompt: string): Script =>
  Object.hasOwn(SCRIPTS, prompt)
    ? SCRIPTS[prompt as Prompt]
    : (FIXES.find(([sign]) => sign.test(prompt))?.[1] ?? takeNote);
