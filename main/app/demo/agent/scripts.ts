// What the scripted agent does with each prompt. A script returns the agent's final message, or throws to fail the turn.

import { EDITS } from '../files';
import type { Turn } from './turn';

type Script = (turn: Turn) => Promise<string>;

const SLOW_STEP_MS = 3000;

const write = (turn: Turn, file: keyof typeof EDITS) => turn.edit(file, () => EDITS[file]);

const SCRIPTS = {
  'Fix the double charge, and keep an eye on CI': async (turn) => {
    await turn.step('Read src/checkout/retry.ts', 'each attempt makes a new idempotency key');
    await write(turn, 'src/checkout/retry.ts');
    await write(turn, 'src/checkout/retry.test.ts');
    await turn.watch('gh pr checks 248 --watch', 'watching CI for PR #248');
    return 'Retries now share one key. I am watching the checks.';
  },
  'Run the checkout tests until one fails': async (turn) => {
    await turn.step('Read package.json', 'Esc interrupts this turn');
    for (let run = 1; ; run++) await turn.step('npm test -- checkout', `run ${run}: all passed`, SLOW_STEP_MS);
  },
  'Move invoices to whole cents': async (turn) => {
    await write(turn, 'migrations/042-invoice-cents.sql');
    await turn.ask('npm run db:migrate -- --to 42');
    await turn.step('npm run db:migrate -- --to 42', 'migrated', SLOW_STEP_MS);
    return 'Invoices now hold whole cents.';
  },
  'Rewrite the quick start': async (turn) => {
    await turn.step('Read quick-start.md', 'seven steps');
    await write(turn, 'quick-start.md');
    return 'Cut it to three steps.';
  },
  'Add a rate limiter, and leave the server running': async (turn) => {
    await write(turn, 'limiter.go');
    await turn.watch('go run .', 'the server on port 8080');
    return 'Each client gets 100 requests a minute.';
  },
  'Reindex the catalogue': async (turn) => {
    await turn.step('Read reindex.py', 'one document a request');
    throw new Error('Usage limit reached. It resets at 3 pm.');
  },
  'Upgrade the cluster': async (turn) => {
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

const takeNote: Script = async (turn) => {
  await turn.step('Think', 'or pretend to', SLOW_STEP_MS);
  await turn.edit('NOTES.md', (notes) => `${notes}${turn.prompt}\n\n`);
  return 'I only follow a script, so I took a note of that.';
};

export const scriptFor = (prompt: string): Script =>
  Object.hasOwn(SCRIPTS, prompt) ? SCRIPTS[prompt as Prompt] : takeNote;
