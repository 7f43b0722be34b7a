import { eventually, expect, expectKeyboardIn, reporter, test } from './inbox.fixture';

/** A headless browser has nowhere to show a notification or play a sound, so the page's requests are recorded. */
function recordAlerts() {
  globalThis.shown = [];
  globalThis.chimes = 0;
  globalThis.Notification = class extends EventTarget {
    static permission = 'default';
    static requestPermission = async () => (Notification.permission = 'granted');
    constructor(title, { body, tag }) {
      super();
      shown = [...shown.filter((other) => other.tag !== tag), Object.assign(this, { title, body, tag })];
    }
    close() {
      shown = shown.filter((other) => other !== this);
    }
  };
  globalThis.AudioContext = class extends AudioContext {
    constructor() {
      super();
      chimes++;
    }
  };
}

test("alerts are the browser's notifications, with a chime if wanted", { tag: '@browser' }, async ({
  codemux,
  page,
}) => {
  await page.addInitScript(recordAlerts);
  await page.reload();
  const shown = () => eventually(() => page.evaluate(() => globalThis.shown.map(({ title, body }) => [title, body])));
  const chimes = () => page.evaluate(() => globalThis.chimes);
  await (await reporter(codemux)).become('working');
  await page.getByRole('button', { name: 'Turn on notifications' }).click();
  await expect(page.getByRole('button', { name: 'Turn on notifications' })).toHaveCount(0);

  const agent = await reporter(codemux, { name: 'Docs' });
  await agent.become('permission', 'rm <draft>');
  await shown().toEqual([['Needs you · Docs', 'claude in project · rm <draft>']]);
  await codemux.call('settings.update', { sound: true });
  await agent.become('permission', 'rm notes');
  await shown().toEqual([['Needs you · Docs', 'claude in project · rm notes']]);
  await agent.become('working');
  await shown().toEqual([]);
  expect(await chimes()).toBe(0);

  await codemux.call('settings.update', { notifications: false });
  await agent.become('error', 'Overloaded');
  await eventually(chimes).toBe(1);
  await shown().toEqual([]);

  await codemux.call('settings.update', { notifications: true });
  await agent.become('working');
  await agent.become('review', 'Rewritten.');
  await shown().toEqual([['Finished · Docs', 'Rewritten.']]);
  await page.evaluate(() => globalThis.shown[0].dispatchEvent(new Event('click')));
  await expectKeyboardIn(page, agent.pane);
  await shown().toEqual([]);
});
