// The page that compares the attempts at one task.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { MAX_ATTEMPTS } from '../protocol/limits';
import { card, cardOrder, eventually, expect, expectAccessible, press, test } from './inbox.fixture';

/** Its model is the name of a script in the home folder, which is its turn. */
const AGENT = `#!/bin/sh
hook() { echo "{\\"hook_event_name\\":\\"$1\\",\\"session_id\\":\\"$$\\",\\"text\\":\\"$2\\"}" | sh ~/.codemux/hooks/notify.sh wren; }
hook prompt
hook end "$(sh ~/"$1.sh")"
cat
`;

const TURNS = {
  small: 'echo small >cart.txt; echo Changed one line.',
  large: 'echo 1 >a.txt; git add a.txt; git commit -qm A; printf "large\\nx\\n" >cart.txt; echo Did more.',
  slow: 'echo slow >other.txt; cat',
};

async function startAttempts(codemux, window, models) {
  for (const [model, script] of Object.entries(TURNS)) codemux.write(`${model}.sh`, script);
  const manifest = {
    ...{ engine: 1, agent: 'wren', command: codemux.write('bin/wren', AGENT, 0o755), prompt_args: ['{prompt}'] },
    ...{ model: { args: ['{model}'] }, events: { prompt: 'prompted', end: { means: 'finished', text: 'text' } } },
  };
  codemux.write('.codemux/manifests/wren.json', JSON.stringify(manifest));
  const shop = codemux.repository('code/shop');
  // The task's base is ahead of main, and its commit is no part of any attempt.
  codemux.git(shop, 'checkout', '-b', 'release');
  codemux.write('code/shop/release.txt', 'release\n');
  codemux.git(shop, 'add', '.');
  codemux.git(shop, 'commit', '-m', 'Release');
  codemux.git(shop, 'checkout', 'main');
  const page = await window.open();
  const agents = models.map((model) => ({ agent: 'wren', model }));
  const task = { prompt: 'Add a cart', path: shop, base: 'release', agents, activate: true };
  return { page, attempts: (await codemux.call('task.start', task)).attempts };
}

const columnOf = (page, { workspace_id }) => page.locator(`[data-attempt="${workspace_id}"]`);
const shownFile = (page) => page.getByRole('option', { selected: true });

test('attempts are compared, one is kept, and the others can be had back @full', async ({ codemux, window }) => {
  const { page, attempts } = await startAttempts(codemux, window, ['small', 'large', 'slow']);
  const [small, large, slow] = attempts;
  await page.getByTestId('task-group').getByRole('button', { name: 'Compare' }).click();
  await expect(columnOf(page, small)).toHaveText([
    /wren · small/,
    'Changed one line.',
    '1 file+1',
    'Not checked',
    /^\d+s1 turn$/,
    'Not reported',
  ]);
  await expect(columnOf(page, large)).toContainText(['Did more.', '2 files+3']);
  await expect(columnOf(page, slow)).toContainText(['Working', 'None yet', '1 file+1', 'so far']);
  await expect(shownFile(page)).toContainText('cart.txt');
  await expectAccessible(page);

  // The first file of this attempt is a.txt.
  await page.keyboard.press('a');
  await expect(page.locator('.diff-line', { hasText: 'large' })).toBeVisible();
  await expect(shownFile(page)).toContainText('cart.txt');
  await page.keyboard.press('3');
  await expect(shownFile(page)).toContainText('other.txt');
  await columnOf(page, large).nth(1).click();
  await expect(shownFile(page)).toContainText('cart.txt');

  await page.getByRole('button', { name: 'Keep this one' }).click();
  await expect(page.getByRole('alertdialog')).toContainText('will be stopped: attempt 3 (wren · slow).');
  await page.getByRole('checkbox', { name: 'Also remove the other worktrees' }).check();
  await page.getByRole('button', { name: 'Keep it, close the others' }).click();
  await expect(page.getByText('Closed 2 other attempts')).toBeVisible();
  expect(await cardOrder(page)).toEqual([large.workspace_id]);
  expect(existsSync(small.path)).toBe(false);
  await expect(page.getByRole('heading', { name: 'Changes' })).toBeVisible();

  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(columnOf(page, slow)).toContainText(['1 file+1']);
  expect(await cardOrder(page)).toEqual(attempts.map(({ workspace_id }) => workspace_id));
  expect(readFileSync(path.join(small.path, 'cart.txt'), 'utf8')).toBe('small\n');
});

test('the most attempts that a task may have fit a small window @full', async ({ codemux, window }) => {
  test.slow();
  const { page, attempts } = await startAttempts(codemux, window, Array(MAX_ATTEMPTS).fill('small'));
  await page.setViewportSize({ width: 720, height: 480 });
  await expect(card(page, attempts[0].workspace_id)).toHaveAttribute('data-active', 'true');
  for (const { workspace_id } of attempts)
    await eventually(() => codemux.call('turns.list', { workspace_id })).toMatchObject([{ outcome: 'finished' }]);
  await press(page, 'attempts.compare');
  await expect(columnOf(page, attempts[0]).first()).toBeVisible();
  await page.keyboard.press('Shift+A');
  const last = attempts.at(-1);
  await expect(columnOf(page, last).first()).toHaveAttribute('data-active', 'true');
  for (const cell of await columnOf(page, last).all()) await expect(cell).toBeInViewport({ ratio: 0.95 });
  await expect(page.locator('.diff-line', { hasText: 'small' })).toBeInViewport();

  await press(page, 'attempts.keep');
  await page.getByRole('button', { name: 'Keep it, close the others' }).click();
  await eventually(() => cardOrder(page)).toEqual([last.workspace_id]);
  expect(attempts.filter((attempt) => !existsSync(attempt.path))).toEqual([]);
  await press(page, 'attempts.compare');
  await expect(page.getByText('This workspace has no other attempts')).toBeVisible();
});
