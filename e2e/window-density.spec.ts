// A busy sidebar stays readable: ten cards, three approvals and the start-up notices in a window 900 pixels high.
import { ALLOW, DENY } from '../protocol/choices';
import { installServer } from './ports.fixture';
import { answerWith, ask, card, expect, expectAccessible, permission, reporter, test } from './questions.fixture';

const TITLES = [
  'Fix the double charge on checkout retries',
  'Migrate invoices to the new tax tables',
  'Rewrite the quick start for new users',
  'Add a rate limiter to the public API',
  'Upgrade the cluster and its operators',
  'Replace the date picker in the booking form',
  'Find out why the nightly soak test leaks',
  'Translate the receipts into French',
];
const COMMANDS = [
  'npm run db:migrate -- --to 42 --env staging && npm run db:seed -- --only tax_tables',
  'git push --force-with-lease origin HEAD:refs/heads/migrate-invoices && gh pr create --fill --draft',
  'curl --fail --silent --show-error https://example.com/releases/latest.json | jq -r .version > VERSION',
];
const CHOICES = [ALLOW, { id: 'always', label: 'Always allow', detail: 'Every such command' }, DENY];
const RESULTS = ['review', 'error', 'working', 'monitoring', 'review'];

const AGENTS = ['finch', 'wren'];

const branchOf = (title) => title.toLowerCase().replaceAll(' ', '-');

/** The elements that are cut off by their own box, or whose text is too small to read. */
const unreadable = (locator) =>
  locator.evaluateAll((elements) =>
    elements
      .filter(
        (element) =>
          element.scrollWidth > element.clientWidth ||
          element.scrollHeight > element.clientHeight + 1 ||
          Number.parseFloat(getComputedStyle(element).fontSize) < 11,
      )
      .map(({ textContent }) => textContent),
  );

test('ten cards, three approvals and two notices all show in a window 900 pixels high @full', async ({
  codemux,
  window,
}) => {
  for (const agent of ['.claude', '.codex']) codemux.folder(agent);
  for (const agent of AGENTS)
    codemux.write(
      `.codemux/manifests/${agent}.json`,
      JSON.stringify({ engine: 1, agent, command: 'echo', prompt_args: ['{prompt}'] }),
    );
  const page = await window.open();
  await page.setViewportSize({ width: 1440, height: 900 });
  const reporters = [];
  for (const [index, name] of TITLES.entries()) {
    const path = codemux.repository(`code/${index}/${['storefront', 'billing', 'docs'][index % 3]}`);
    codemux.git(path, 'switch', '-c', branchOf(name));
    codemux.write(`${path}/README.md`, 'changed\n'.repeat(120));
    reporters.push({ ...(await reporter(codemux, { path, name, activate: false })), path });
  }
  for (const [index, status] of RESULTS.entries())
    await reporters[index + 3].become(status, 'Cut it to three steps, and checked every link on the page.');
  await test.step('two cards have a port, and two more are attempts whose set-up has failed', async () => {
    for (const { id } of [reporters[3], reporters[5]]) {
      const command = ['sh', '-c', `${installServer(codemux)} $CODEMUX_PORT`];
      await codemux.call('pane.create', { workspace_id: id, command, activate: false });
      await expect(card(page, id).getByTestId('ports')).toBeVisible();
    }
    const path = codemux.repository('code/search');
    codemux.write(`${path}/codemux.json`, '{"setup": "false"}');
    await codemux.cli('trust', path);
    const agents = AGENTS.map((agent) => ({ agent }));
    await codemux.call('task.start', { prompt: 'Speed up the search index rebuild', path, agents, activate: false });
    await expect(page.getByTestId('setup-line')).toContainText(['Set-up failed', 'Set-up failed']);
  });
  const questions = [];
  for (const [index, command] of COMMANDS.entries()) {
    const { pane, path, become } = reporters[index];
    await become('permission', command);
    const more = { target: pane, cwd: path, choices: CHOICES, takes_text: true };
    questions.push(await ask(codemux, page, permission(command, more)));
  }
  await expect(page.getByTestId('card').last()).toContainText('+120');

  async function expectAllCardsInView() {
    await expect(page.getByTestId('card')).toHaveCount(10);
    for (const one of await page.getByTestId('card').all()) await expect(one).toBeInViewport({ ratio: 0.99 });
  }
  const summary = page.getByTestId('notice-summary');
  await expect(summary).toBeInViewport({ ratio: 1 });
  await expectAllCardsInView();
  for (const [index, { row, button }] of questions.entries()) {
    await expect(row).toBeInViewport({ ratio: 0.99 });
    await expect(button('Allow')).toBeVisible();
    await expect(row.locator('code')).toHaveText(COMMANDS[index]);
    await expect(row.getByTestId('origin')).toContainText(
      new RegExp(`claude.*${branchOf(TITLES[index])}.*code/${index}`),
    );
    expect(await unreadable(row.locator('code, [title] > bdi'))).toEqual([]);
    await expect(card(page, reporters[index].id)).not.toContainText(COMMANDS[index]);
  }
  await expect(card(page, reporters[4].id).getByText('Cut it to three steps')).toBeVisible();
  await expectAccessible(page, '#sidebar');

  await test.step('the notices open, and the cards grow again when there is room', async () => {
    await summary.getByRole('button', { expanded: false }).click();
    await expect(page.getByTestId('notice')).toContainText([/Claude Code/, /Codex/]);
    await summary.getByRole('button', { name: 'Close these notices' }).click();
    for (const { button, outcome } of questions) {
      await answerWith(button('Allow'));
      expect(await outcome).toMatchObject({ choices: ['allow'] });
    }
    for (const { become } of reporters.slice(0, 3)) await become('working');
    await expect(card(page, reporters[4].id).getByText(branchOf(TITLES[4]))).toBeVisible();
    await expectAllCardsInView();
  });
});
