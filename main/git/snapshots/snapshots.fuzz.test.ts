// A snapshot builds on the one before it. Whatever has happened in between, it must equal what git makes from scratch.
import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FUZZ_SCALE, fuzz } from '../../system/fuzz.fixture';
import { copyIndex } from '../compare';
import { createCheckout } from './snapshots.fixture';

const name = fc.constantFrom('a', 'b.log', 'd', 'd/a', 'd/b.log', 'e/a');
const edit = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant('write'), name, fc.constantFrom('one\n', 'two\n', 'one\r\n', '')) },
  fc.tuple(fc.constantFrom('delete', 'link', 'executable'), name),
  fc.tuple(fc.constant('write'), fc.constant('.gitignore'), fc.constantFrom('', '*.log\n', 'd/\n')),
  fc.tuple(fc.constant('git'), name, fc.constantFrom('add --force', 'rm --cached -r --force', 'checkout HEAD')),
  fc.tuple(fc.constant('git'), fc.constant('.'), fc.constantFrom('add', 'commit -m Step', 'reset')),
);

function apply({ root, put, user }, [action, file, detail]) {
  const target = path.join(root, file);
  if (action === 'git') {
    // Many of these have nothing to act on, and fail.
    try {
      user(...detail.split(' '), '--', file);
    } catch {}
    return;
  }
  const parent = path.dirname(target);
  if (!lstatSync(parent, { throwIfNoEntry: false })?.isDirectory()) rmSync(parent, { force: true });
  rmSync(target, { recursive: true, force: true });
  chmodSync(put(file, detail), action === 'executable' ? 0o755 : 0o644);
  if (action === 'delete' || action === 'link') rmSync(target);
  if (action === 'link') symlinkSync('e', target);
}

async function treeToCommit({ root, env }) {
  const index = path.join(root, '..', 'index');
  await copyIndex(path.join(root, '.git/index'), index);
  const options = { cwd: root, env: { ...env, GIT_INDEX_FILE: index }, encoding: 'utf8', stdio: 'pipe' };
  return execFileSync('sh', ['-c', 'git add --all && git write-tree'], options).trim();
}

test(
  'a snapshot after any edits equals a first one, and what git would commit @full',
  { timeout: 60_000 * FUZZ_SCALE },
  () =>
    fuzz(
      fc.asyncProperty(
        fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 10, maxLength: 10 }),
        async (steps) => {
          const checkout = createCheckout();
          checkout.commit(checkout.root, '.gitattributes', '* text=auto\n');
          for (const edits of steps) {
            for (const one of edits) apply(checkout, one);
            expect((await checkout.take()).tree).toBe(await treeToCommit(checkout));
          }
          expect((await checkout.take()).exact).toBe((await checkout.start().take(checkout.root)).exact);
        },
      ),
      1,
    ),
);
