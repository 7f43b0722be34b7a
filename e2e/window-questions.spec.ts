// Answering in the window: the strip, the reader and the inbox.
import {
  answerWith,
  ask,
  buttonIn,
  choices,
  expect,
  expectAccessible,
  expectKeyboardIn,
  pendingIds,
  permission,
  press,
  recordInput,
  reporter,
  test,
} from './questions.fixture';

test.describe.configure({ timeout: 180_000 });

const picked = (...ids) => ({ choices: ids, text: null });
const steady = (button) => expect(button).toHaveAttribute('aria-disabled', 'false');

/** Holds the page's clock, so that however slow the machine is, no time seems to pass until `thaw`. */
const freeze = (page) =>
  page.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
    Object.defineProperty(UIEvent.prototype, 'timeStamp', { configurable: true, get: () => now });
  });

const thaw = (page) =>
  page.evaluate(() => {
    delete performance.now;
    delete UIEvent.prototype.timeStamp;
  });

test('each kind of question is answered from its row, and the inbox remembers', async ({ codemux, page, pane }) => {
  const strip = page.getByTestId('needs-you');
  const reader = page.getByRole('dialog');
  const blocked = await reporter(codemux);
  await blocked.become('permission', 'Trust this folder?');
  const always = { id: 'always', label: 'Always', detail: 'Every npm command' };
  const more = { target: pane, takes_text: true, choices: [...choices('Allow', 'Deny'), always] };
  const first = await ask(codemux, page, permission('npm test', more));
  const second = await ask(codemux, page, permission('npm publish', more));
  const one = await ask(codemux, page, { kind: 'choice', text: 'Which?', choices: choices('Red', 'Blue') });
  const many = await ask(codemux, page, {
    ...{ kind: 'choice', text: 'Which ones?', multiple: true, takes_text: true },
    choices: choices('Lint', 'Test', 'Ship'),
  });
  const words = await ask(codemux, page, { kind: 'text', text: 'Its name?' });
  await expect(strip).toContainText(/·\s6.*Trust.*npm test.*npm publish.*Which\?.*ones.*Its name/);
  await expectAccessible(page, '#sidebar');

  await words.row.getByRole('textbox').fill('Kestrel');
  await buttonIn(page.getByTestId('question-bar'), 'Review…').click();
  await expect(reader).toContainText('npm test');
  await page.keyboard.press('Escape');
  await first.button('Always…').click();
  await expect(reader).toContainText('Every npm command');
  await answerWith(buttonIn(reader, 'Always'));
  expect(await first.outcome).toEqual(picked('always'));
  await second.button('Give a reason').click();
  await page.keyboard.type('Not yet\n');
  expect(await second.outcome).toEqual({ choices: ['deny'], text: 'Not yet' });
  await expect(second.row).toHaveCount(0);
  await answerWith(one.button('Blue'));
  expect(await one.outcome).toEqual(picked('blue'));
  for (const name of ['Ship', 'Lint']) await many.row.getByRole('checkbox', { name }).check();
  await many.row.getByRole('textbox').fill('and docs');
  await answerWith(many.button('Send'));
  expect(await many.outcome).toEqual({ choices: ['lint', 'ship'], text: 'and docs' });

  await test.step('the rail reaches a question without a pane, and the typed words are still there', async () => {
    await press(page, 'sidebar.toggle');
    await page.getByRole('button', { name: 'Needs you · 2' }).click();
    await reader.getByRole('textbox').press('Enter');
    expect(await words.outcome).toEqual({ choices: [], text: 'Kestrel' });
    await expectKeyboardIn(page, pane);
  });

  await test.step('the inbox', async () => {
    for (const text of ['The build is red', 'The disk is full']) await codemux.call('inbox.notify', { text });
    await page.getByRole('button', { name: 'Inbox · 2' }).click();
    const items = page.getByTestId('inbox-item');
    await expect(items).toHaveText([/disk/, /build/, /Kestrel/, /Lint, Ship/, /Blue/, /Deny: Not yet/, /Always/]);
    await expectAccessible(page);
    for (const key of ['ArrowDown', 'e']) await page.keyboard.press(key);
    await expect(items.nth(1)).toContainText('The build is redResolved');
    await expect(page.getByRole('button', { name: 'Inbox · 1' })).toBeVisible();
    for (const key of ['End', 'Enter']) await page.keyboard.press(key);
    await expectKeyboardIn(page, pane);
    await press(page, 'inbox.open');
    for (const name of ['Clear…', 'Forget 7 items']) await buttonIn(page, name).click();
    await expect(page.getByRole('heading', { name: 'Nothing in the inbox' })).toBeVisible();
  });
});

test('a field starts with its suggestion, keeps a refused answer, and has a way out', async ({ codemux, page }) => {
  const field = {
    ...{ kind: 'text', text: 'How many?', prefill: '3', expects: { type: 'integer', min: 1, max: 9 } },
    choices: [{ id: 'skip', label: 'Skip', secondary: true }],
  };
  const first = await ask(codemux, page, field);
  const box = first.row.getByRole('textbox');
  await expect(box).toHaveValue('3');
  await expect(first.row).toContainText('Expects: a whole number (1 to 9)');
  await box.fill('');
  await expect(first.button('Send')).toBeDisabled();
  await box.fill('12');
  await box.press('Enter');
  await expect(page.getByText(/question expects a whole number \(1 to 9\)/)).toBeVisible();
  await expect(box).toHaveValue('12');
  await answerWith(first.button('Skip'));
  expect(await first.outcome).toEqual(picked('skip'));

  const second = await ask(codemux, page, field);
  await second.row.getByRole('textbox').press('Enter');
  expect(await second.outcome).toEqual({ choices: [], text: '3' });
});

test("a row has its pane's name, and grants more than was asked only through the reader", async ({
  codemux,
  page,
  pane,
}) => {
  await codemux.cli('pane', 'rename', pane, 'Kestrel');
  const asked = await ask(
    codemux,
    page,
    permission('ls', { target: pane, choices: choices('Allow', 'Deny', 'Always') }),
  );
  await expect(asked.button('Kestrel')).toBeVisible();
  await asked.button('Always…').click();
  await answerWith(buttonIn(page.getByRole('dialog'), 'Always'));
  expect(await asked.outcome).toEqual(picked('always'));
});

test('nothing is answered by accident', async ({ codemux, page, pane }) => {
  const typed = await recordInput(codemux, page, pane);
  const reader = page.getByRole('dialog');
  const asked = [];
  for (const name of 'abcde') asked.push(await ask(codemux, page, permission(`rm ${name}`)));
  const [a, b, c, d, e] = asked;
  const { mouse, keyboard } = page;
  // A call of the page's own comes after any answer that the page has sent.
  async function expectPending(...questions) {
    await press(page, 'inbox.open');
    await expect(page.getByRole('region', { name: 'Unresolved' }).getByRole('listitem')).toHaveCount(questions.length);
    expect(await pendingIds(codemux)).toEqual(questions.map(({ id }) => id));
    await press(page, 'inbox.open');
    await expectKeyboardIn(page, pane);
  }

  await test.step('the second click of a double click, however late', async () => {
    await answerWith(a.button('Allow'));
    await expect(a.row).toHaveCount(0);
    await b.button('Allow').hover();
    await steady(b.button('Allow'));
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
    await expectPending(b, c, d, e);
  });

  await test.step('a press that began on the row before', async () => {
    await mouse.down();
    await b.withdraw();
    await expect(b.row).toHaveCount(0);
    await steady(c.button('Allow'));
    await mouse.up();
    await expectPending(c, d, e);
  });

  await test.step('a click on a row that has just moved, even if it is held until the row is steady', async () => {
    await freeze(page);
    await c.withdraw();
    await expect(c.row).toHaveCount(0);
    await d.button('Allow').hover();
    await mouse.down();
    await expect(d.button('Allow')).toBeFocused();
    await thaw(page);
    await steady(d.button('Allow'));
    await mouse.up();
    await expectPending(d, e);
  });

  await test.step('among several, a key first shows which it means', async () => {
    await press(page, 'question.deny');
    await expect(d.row).toBeFocused();
    await press(page, 'question.deny');
    expect(await d.outcome).toEqual(picked('deny'));
    await expect(e.row).toBeFocused();
  });

  await test.step('a key that is held goes no further than its answer', async () => {
    await e.button('Allow').focus();
    await steady(e.button('Allow'));
    await keyboard.down('Enter');
    expect(await e.outcome).toEqual(picked('allow'));
    await expectKeyboardIn(page, pane);
    await keyboard.down('Enter');
    await keyboard.up('Enter');
    await keyboard.press('x');
    await expect.poll(typed).toBe('x');
  });

  await test.step('a key for a question that has just appeared only shows it', async () => {
    await freeze(page);
    const late = await ask(codemux, page, permission('rm late'));
    await expect(late.row).toBeVisible();
    await press(page, 'question.allow');
    await expect(reader).toContainText('rm late');
    await press(page, 'question.allow');
    await thaw(page);
    await steady(buttonIn(reader, 'Deny'));
    await press(page, 'question.deny');
    expect(await late.outcome).toEqual(picked('deny'));
  });
});

test('what a row cannot show is approved only in the reader, which hides nothing', async ({ codemux, page, pane }) => {
  await page.setViewportSize({ width: 900, height: 600 });
  const strip = page.getByTestId('needs-you');
  const reader = page.getByRole('dialog');
  const withBody = (format, text) => permission('', { text: `A ${format}`, body: { format, text }, takes_text: true });
  const hostile = '<img src=x onerror=alert(1)>\u202eשלום '.padEnd(199_980, 'W');
  const huge = await ask(codemux, page, permission(`${hostile} the end`));
  const sly = await ask(codemux, page, permission(`ls${'\n'.repeat(8)}rm -r src`));
  const diff = await ask(codemux, page, withBody('diff', '@@ -1 +1 @@\n-let a;\n+let b;\n'));
  const plan = await ask(codemux, page, withBody('markdown', '# Tidy\n\n<!-- push -->\n\n[//]: # (drop the table)'));
  const short = await ask(codemux, page, permission('ls'));
  for (let more = 0; more < 25; more++) codemux.call('question.ask', permission(`echo ${more}`)).catch(() => {});
  await expect(strip).toContainText('Needs you · 30');
  for (const { button } of [huge, sly, diff, plan]) await expect(button('Allow')).toHaveCount(0);
  await expect(strip).toBeInViewport({ ratio: 0.99 });
  await expect(page.getByTestId('card')).toBeInViewport({ ratio: 0.99 });

  await huge.button('Review…').click();
  await expect(reader).toContainText('More below');
  expect(await reader.locator('pre').textContent()).toBe(`${hostile.replace('\u202e', '‹U+202E›')} the end`);
  await expect(page.locator('img')).toHaveCount(0);
  await expect(reader).toBeInViewport({ ratio: 0.99 });
  await page.keyboard.press('End');
  await expect(reader).not.toContainText('More below');
  await press(page, 'question.next');
  await expect(reader).toContainText('rm -r src');
  await buttonIn(reader, 'Next question').click();
  await expect(reader.locator('ins')).toHaveText('let b;');
  await press(page, 'question.next');
  await expect(reader.getByTestId('left-out')).toContainText('drop the table');
  await expect(reader).toContainText('<!-- push -->');
  await expectAccessible(page, '[role="dialog"]');

  await test.step('an answer elsewhere is told, and takes neither the dialog nor the words away', async () => {
    await reader.getByRole('textbox').fill('Keep the table');
    await codemux.call('question.answer', { question_id: plan.id, choices: ['allow'] });
    await expect(reader.getByRole('status')).toHaveText(/Answered: Allow.*Keep the table/);
    await page.keyboard.press('Escape');
    await expectKeyboardIn(page, pane);
  });

  await test.step('a command that is scrolled out of the strip counts as not shown', async () => {
    await short.button('Allow').evaluate((button) => button.scrollIntoView({ block: 'start' }));
    await answerWith(short.button('Allow'));
    await expect(reader.locator('pre')).toHaveText('ls');
    await answerWith(buttonIn(reader, 'Allow'));
    expect(await short.outcome).toEqual(picked('allow'));
  });
});

test('an answer that loses the race shows why it was refused', { tag: '@browser' }, async ({ codemux, page }) => {
  const question = await ask(codemux, page, permission('npm test', { timeout_ms: 60_000 }));
  await expect(question.row).toContainText(/Expires in \d+s/);
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
      if (message.includes('question.answer')) window.deliver = () => send.call(this, message);
      else send.call(this, message);
    };
  });
  await answerWith(question.button('Allow'));
  await codemux.call('question.answer', { question_id: question.id, choices: ['deny'] });
  await page.evaluate(() => window.deliver());
  await expect(page.getByRole('alert')).toContainText('already answered (Deny)');
});
