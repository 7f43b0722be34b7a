import { mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { write } from '../git/repositories.fixture';
import { tempFolder } from '../system/temp.fixture';
import { TreeWatch } from './tree-watch';

const IGNORED = ['node_modules/', 'src/debug.log'];

async function watching({ left = 100, isRecursive = false } = {}) {
  const root = tempFolder();
  for (const name of [
    'src/deep/a',
    'src/debug.log',
    'node_modules/x/y/z',
    '.git/objects/o',
    'inner/.git',
    'inner/x/y',
  ]) {
    write(root, name);
  }
  const budget = { left };
  const onChange = vi.fn();
  const tree = new TreeWatch(root, onChange, budget, isRecursive);
  onTestFinished(() => tree.close());
  await tree.update(IGNORED);
  /** Runs `change`, waits until it is noticed, and updates the watches as after a read of the repository. */
  async function expectNoticed(change) {
    onChange.mockClear();
    change();
    await expect.poll(() => onChange).toHaveBeenCalled();
    await tree.update(IGNORED);
  }
  return { root, tree, budget, onChange, expectNoticed };
}

test('folders are followed as they are made, moved and replaced', async () => {
  const { root, expectNoticed } = await watching();
  await expectNoticed(() => write(root, 'src/deep/a', 'edited'));
  await expectNoticed(() => mkdirSync(path.join(root, 'new/empty/nested'), { recursive: true }));
  await expectNoticed(() => write(root, 'new/empty/nested/file'));
  await expectNoticed(() => {
    renameSync(path.join(root, 'src'), path.join(root, 'old'));
    write(root, 'src/deep/a');
  });
  await expectNoticed(() => write(root, 'src/deep/a', 'again'));
  await expectNoticed(() => {
    rmSync(path.join(root, 'new'), { recursive: true });
    write(root, 'new/empty/nested/file');
  });
  await expectNoticed(() => write(root, 'new/empty/nested/file', 'again'));
});

test('what git ignores takes no watch and causes no read', async () => {
  const { root, tree, budget, onChange, expectNoticed } = await watching();
  // The root, src, src/deep, and the top of the inner repository.
  expect(budget.left).toBe(96);
  await expectNoticed(() => {
    for (const name of ['src/debug.log', 'node_modules/x/y/z', '.git/objects/o', 'inner/x/y']) write(root, name, 'x');
    // Events come in order, so the others have been seen once this one has.
    rmSync(path.join(root, 'src/deep/a'));
  });
  expect(onChange).toHaveBeenCalledTimes(1);
  await tree.update([]);
  expect(budget.left).toBe(93);
  tree.close();
  expect(budget.left).toBe(100);
});

test('when the budget ends, the deepest folders are left out', async () => {
  const { root, tree, budget, expectNoticed } = await watching({ left: 3 });
  expect([tree.isComplete, budget.left]).toEqual([false, 0]);
  await expectNoticed(() => write(root, 'src/b'));
});

test('one recursive watch, as on macOS and Windows, notices a subfolder', async () => {
  const { root, budget, expectNoticed } = await watching({ isRecursive: true });
  await expectNoticed(() => write(root, 'src/deep/b'));
  expect(budget.left).toBe(99);
});
