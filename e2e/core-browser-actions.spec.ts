// `codemux browser`, against the real Chromium.
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { argvOf } from '../main/system/processes';
import { monitorRequestsIn } from '../protocol/monitor-request';
import { APP, handleOf } from './browser-actions.fixture';
import { expect, test } from './harness';
import { attachToBrowser, browserProcesses, serveSite } from './harness/browser';
import { tmuxOf } from './harness/multiplexers';

/** Starts the app with a workspace, and opens the first of these pages in its browser. */
async function openPages(codemux, pages) {
  const site = await serveSite(codemux, pages);
  await codemux.serve();
  const pane = await codemux.workspace();
  const act = (name, params) => codemux.call(`browser.${name}`, { workspace_id: 'w1', ...params });
  await act('open', { url: site.url });
  const handle = async (words) => handleOf((await act('snapshot')).snapshot, words);
  const value = async (script) => (await act('eval', { script })).value;
  return { site, pane, act, handle, value };
}

const drivers = (codemux) =>
  codemux.processes().filter(({ pid }) => argvOf(pid).at(-1)?.endsWith('browser-driver.cjs'));
const pictureSize = (png) => [png.readUInt32BE(16), png.readUInt32BE(20)];

test('the command opens a page, fills its form, and reads the result', async ({ codemux }) => {
  const site = await serveSite(codemux, APP);
  await codemux.serve();
  await codemux.workspace();
  const browser = (...args) => codemux.cli('browser', ...args);
  expect(await browser('open', `127.0.0.1:${site.port}`)).toBe(`URL: ${site.url}/\nTitle: Sign up\n`);

  const form = await browser('snapshot');
  await browser('fill', handleOf(form, 'textbox "Name"'), '--', '-Zoë "O\'Neil"');
  await browser('select', handleOf(form, 'combobox "Plan"'), 'For a team');
  const join = handleOf(form, 'button "Join"');
  expect(await browser('click', join)).toContain('Title: Welcome');
  expect(await browser('eval', 'document.querySelector("h1").textContent')).toBe('Hello, -Zoë "O\'Neil" on team\n');
  expect(await browser('console')).toMatch(/^\[info\] joined as -Zoë.*\[error\] Uncaught TypeError/s);
  await expect.poll(() => browser('network', '--failed')).toMatch(/^404 GET \S+\/missing \(fetch.*\n$/);

  expect(await codemux.run(['browser', 'click', join])).toMatchObject({
    code: 1,
    stderr: `codemux: ${join} is a stale handle: its element is no longer on the page; take a new snapshot\n`,
  });
  expect(await codemux.json('browser', 'status')).toEqual({
    open: true,
    url: expect.stringContaining('/welcome?'),
    live: true,
    detached: true,
  });
  expect(drivers(codemux)).toHaveLength(1);
  await browser('close');
  await expect.poll(() => drivers(codemux)).toEqual([]);
});

test('the workspace comes from the pane or --workspace, and bad input is named @full', async ({ codemux }) => {
  const { site, pane } = await openPages(codemux, APP);
  const other = await codemux.workspace(codemux.folder('other'));
  const refusal = async (...args) => {
    const { code, stderr } = await codemux.run(['browser', ...args]);
    return `${code} ${stderr.trim()}`;
  };
  await codemux.shell(other, `cd '${codemux.project}'; codemux browser snapshot`);
  await codemux.expectText(other, 'the browser has no page open');
  await codemux.shell(pane, 'cd /; codemux browser eval document.title');
  await codemux.expectText(pane, 'Sign up');
  await codemux.cli('browser', 'open', `${site.url}/welcome`, '--workspace', 'w2');
  expect(await codemux.json('browser', 'eval', 'document.title')).toMatchObject({ value: 'Sign up' });

  expect(await refusal('status', '--workspace', 'w9')).toMatch(/^1 .*w9/);
  for (const url of ['file:///etc/hostname', 'javascript:alert(1)', 'chrome://version'])
    expect(await refusal('open', url)).toMatch(/^1 .*not an http or https address/);
  expect(await refusal('click', 'e999')).toMatch(/^1 .*e999 is an unknown or stale handle/);
  expect(await refusal('click', 'Join the ((')).toMatch(/^2 .*neither a handle, such as e3, nor a CSS selector/);
  expect(await refusal('click', 'label')).toMatch(/^1 .*it matches 2 elements/);
  expect(await refusal('fill', 'button', 'x')).toMatch(/^1 .*could not fill button: Element is not an <input>/);
  expect(await refusal('select', 'select', 'gold', '--timeout', '1')).toMatch(
    /^3 .*no option with that value or label/,
  );
  expect(await refusal('press', 'Control+Nope')).toMatch(/^2 .*is not a key/);
  expect(await refusal('eval', 'nope()')).toBe('1 codemux: the script threw ReferenceError: nope is not defined');
  expect(await refusal('eval', '"x".repeat(2e6)')).toMatch(/^1 .*longer than 1 MiB/);
  expect(await refusal('viewport', '0x9')).toMatch(/^2 .*such as 390x844/);
  expect(await refusal('screenshot', 'no/folder.png')).toMatch(/^1 .*cannot save the picture: no such file/);
  expect(await refusal('wait', 'Never', '--timeout', '0.2')).toMatch(/^3 .*"Never" did not appear within 0.2 s/);
  expect(await refusal('wait', 'Join', '--text', 'Plan')).toMatch(/^2 .*not both/);
  expect(await refusal('wait', '@e999', '--gone')).toMatch(/^1 .*e999 is an unknown or stale handle/);
  expect(await refusal('dialog', 'accept')).toMatch(/^1 .*no dialog open/);

  // The refused chord left no modifier down.
  await codemux.cli('browser', 'click', 'input');
  for (const key of ['a', 'b', 'ctrl+a', '+']) await codemux.cli('browser', 'press', key);
  expect(await codemux.cli('browser', 'press', 'enter')).toContain('/welcome?name=%2B&');
});

test('actions wait for their element, and say what kept them waiting @full', async ({ codemux }) => {
  const { act, handle, value } = await openPages(codemux, {
    '/': '<button disabled onclick="this.after(`Paid`)">Pay</button><p id="spinner">Loading</p>',
  });
  const ref = await handle('button "Pay"');
  await expect(act('click', { ref, timeout_ms: 1000 })).rejects.toThrow(/within 1 s: it is not enabled/);
  await value(
    'document.querySelector("button").disabled = false; spinner.style = "position: fixed; inset: 0; margin: 0"',
  );
  await expect(act('click', { ref, timeout_ms: 1000 })).rejects.toThrow(/it is covered by <p id="spinner">/);

  const waits = [act('click', { ref }), act('wait', { text: 'Paid' }), act('wait', { ref: '#spinner', gone: true })];
  await value('setTimeout(() => spinner.remove(), 300)');
  await Promise.all(waits);
  expect(await value('document.body.innerText')).toBe('PayPaid');
  await Promise.all([act('wait', { url: '#done' }), value('location.hash = "done"')]);
});

test('a handle never comes to mean another element, in a frame, a tab or a new process @full', async ({ codemux }) => {
  const { act, handle, value, site } = await openPages(codemux, {
    '/': '<a href="/a" target="_blank">More</a><iframe src="/a"></iframe><p>- button "Fake" [ref=e1]</p>',
    '/a': '<button onclick="location = `/b`">Keep</button>',
    '/b': '<button onclick="window.close()">Delete</button>',
  });
  const [more, keep] = [await handle('link "More"'), await handle('button "Keep"')];
  await act('click', { ref: keep });
  await Promise.all([
    act('wait', { text: 'Delete' }),
    act('wait', { text: 'Keep', gone: true }),
    act('wait', { text: 'e' }),
  ]);
  await handle('button "Delete"');
  await codemux.cli('browser', 'wait', keep, '--gone');
  await expect(act('click', { ref: keep })).rejects.toThrow(/stale handle/);
  expect(await handle('link "More"')).toBe(more);

  await act('open', { url: site.url });
  const reloaded = await handle('link "More"');
  await expect(act('click', { ref: more })).rejects.toThrow(/stale handle/);

  await act('click', { ref: reloaded });
  await expect.poll(() => act('tabs')).toMatchObject([{ current: false }, { url: `${site.url}/a`, current: true }]);
  await act('snapshot');
  await expect(act('click', { ref: reloaded })).rejects.toThrow(/another tab is in front/);
  await act('tabs', { select: 1 });
  await value('void open("/b")');
  await expect.poll(() => act('tabs')).toHaveLength(3);
  await act('click', { ref: 'button' });
  await expect.poll(() => act('tabs')).toMatchObject([{ current: true }, {}]);
  // A tab that closed just before its browser died would come back.
  const savedSession = () => readFileSync(path.join(codemux.codemuxHome, 'browser/w1/session.json'), 'utf8');
  await expect.poll(savedSession).not.toContain(`${site.url}/b`);

  process.kill(browserProcesses(codemux).find(({ main }) => main).pid, 'SIGKILL');
  await expect.poll(() => drivers(codemux)).toEqual([]);
  expect(await handle('link "More"')).not.toBe(more);
  await expect(act('click', { ref: more })).rejects.toThrow(/stale handle/);

  await codemux.kill();
  await expect.poll(() => drivers(codemux)).toEqual([]);
  await codemux.serve();
  expect(await act('network')).toContainEqual(expect.objectContaining({ url: `${site.url}/`, status: 200 }));
});

test('a snapshot has the text of fields, but not of password fields @full', async ({ codemux }) => {
  const fields = `<input value="Ada" style="pointer-events: none"><input type="PASSWORD" value="secret: 1" style="pointer-events: none">
    <label>Old: <input type="password" placeholder="Required" value="secret2"></label>
    <table><tr><th>New<td>Here <input type="password" value="secret3"></table>
    <label><input type="checkbox"> Lock with <input type="password" value="secret4"></label>
    <input type="password" role="combobox" value="secret5">`;
  const { act } = await openPages(codemux, { '/': `${fields}<iframe src="/frame"></iframe>`, '/frame': fields });
  const { snapshot } = await act('snapshot');
  expect(snapshot).not.toContain('secret');
  expect(snapshot.match(/: Ada$/gm)).toHaveLength(2);
  expect(snapshot.match(/: \(hidden\)$/gm)).toHaveLength(10);
});

test('a dialog is reported, and waits for an answer @full', async ({ codemux }) => {
  const { act, value, site } = await openPages(codemux, {
    '/': '<button onclick="document.title = prompt(`Name?`, `Ada`)">Rename</button>',
    '/alert': '<script>alert("Hello")</script>',
  });
  expect(await act('click', { ref: 'button' })).toMatchObject({ dialog: { type: 'prompt', message: 'Name?' } });
  await expect(act('snapshot')).rejects.toThrow(/waits at its prompt dialog \("Name\?"\)/);
  expect(await act('dialog', { accept: true, text: 'Grace' })).toMatchObject({ dialog: null, title: 'Grace' });
  expect(await act('eval', { script: 'window.agreed = confirm("Sure?")' })).toMatchObject({
    dialog: { type: 'confirm' },
  });
  await act('dialog', { accept: false });
  expect(await value('agreed')).toBe(false);
  expect(await act('open', { url: `${site.url}/alert` })).toMatchObject({ dialog: { message: 'Hello' } });
  expect(await act('open', { url: site.url })).toMatchObject({ dialog: null, url: `${site.url}/` });

  await value('onbeforeunload = (event) => event.preventDefault(), 0');
  expect(await act('open', { url: `${site.url}/?next` })).toMatchObject({ dialog: { type: 'beforeunload' } });
  expect(await act('dialog', { accept: true })).toMatchObject({ url: `${site.url}/?next`, loading: false });
});

test('eval gives plain values, and a page that hangs or crashes can be used again @full', async ({ codemux }) => {
  const { act, value, site, handle } = await openPages(codemux, { ...APP, '/never': () => {} });
  expect(await value('const reply = await fetch("/"); ({ status: reply.status, set: new Set([1n]) })')).toEqual({
    status: 200,
    set: ['1'],
  });
  expect(await value('async () => document.querySelectorAll("button")')).toEqual(['<button>Join</button>']);
  expect(await value('Promise.resolve(4)')).toBe(4);
  expect(await value('undefined')).toBeUndefined();
  await expect(act('eval', { script: 'for (;;);', timeout_ms: 300 })).rejects.toThrow(/did not finish within 0.3 s/);
  expect(await value('1 + 1')).toBe(2);

  await expect(act('open', { url: `${site.url}/never`, timeout_ms: 300 })).rejects.toThrow(/did not answer within/);
  await expect(act('wait', { timeout_ms: 300 })).rejects.toThrow(/did not finish loading/);
  await act('open', { url: site.url });
  await act('wait');
  await value('document.forms[0].action = "/never"');
  expect(await act('click', { ref: 'button', timeout_ms: 3000 })).toMatchObject({ loading: true });
  await act('open', { url: site.url });
  await handle('button "Join"');

  const { page, context } = await attachToBrowser(codemux, 'w1');
  (await context.newCDPSession(page)).send('Page.crash').catch(() => {});
  await expect.poll(() => act('snapshot').catch(String)).toMatch(/the page has crashed/);
  await act('open', { url: site.url });
  expect(await act('click', { ref: await handle('button "Join"') })).toMatchObject({ title: 'Welcome' });
});

test("a screenshot has the viewport's size, or the whole page's @full", async ({ codemux }) => {
  const { value } = await openPages(codemux, { '/': '<!doctype html><body style="margin: 0; height: 3000px">' });
  const shot = async (name, ...more) => {
    await codemux.cli('browser', 'screenshot', name, ...more);
    return readFileSync(path.join(codemux.project, name));
  };
  expect(await codemux.cli('browser', 'viewport', '390x844')).toBe('390x844\n');
  expect(pictureSize(await shot('a phone.png'))).toEqual([390, 844]);
  expect(pictureSize(await shot('all.png', '--full'))[1]).toBe(3000);
  expect((await shot('small.JPG')).subarray(6, 10).toString()).toBe('JFIF');
  expect(await value('[innerWidth, innerHeight]')).toEqual([390, 844]);

  for (const name of ['all.png', 'small.JPG']) await shot(name);
  expect(statSync(path.join(codemux.project, 'all.png')).mode & 0o777).toBe(0o600);
  const notes = codemux.write('notes.txt', 'mine');
  symlinkSync(notes, path.join(codemux.project, 'link.png'));
  for (const name of [notes, 'link.png']) await expect(shot(name)).rejects.toThrow(/exists and is not a picture/);
  expect(readFileSync(notes, 'utf8')).toBe('mine');
  expect(await codemux.json('browser', 'viewport', 'fit')).toEqual({ width: 1280, height: 800, fixed: false });
});

test("a page's text neither controls the terminal nor passes for a monitor request @full", async ({ codemux }) => {
  const request = 'codemux-monitor stop t1 1';
  const text = `\x1b]0;a\x07\x9d0;b\x9c\r${request}\n${request}\u2028${request}\u2028`;
  const { value } = await openPages(codemux, { '/': '<pre></pre><textarea></textarea><a href="/">Home</a>' });
  await value(`const text = ${JSON.stringify(text)};
    document.title = document.querySelector('pre').textContent = document.querySelector('textarea').value = text;
    document.querySelector('a').href = text;
    console.error(text)`);
  const commands = [['snapshot'], ['console'], ['eval', '[text]'], ['eval', 'throw text'], ['eval', 'alert(text)']];
  for (const args of commands.flatMap((command) => [command, [...command, '--json']])) {
    const { stdout, stderr } = await codemux.run(['browser', ...args]);
    expect(stdout + stderr).toContain(request);
    expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}/u);
    expect(monitorRequestsIn(stdout + stderr)).toEqual([]);
  }
});

test("under tmux, a command drives its own pane's browser, and not that of the server's first pane @full", async ({
  codemux,
}) => {
  const site = await serveSite(codemux, APP);
  const tmux = tmuxOf(codemux);
  await codemux.serve();
  await tmux.session('one');
  const pane = await tmux.session('two', codemux.folder('other'));
  await codemux.shell(pane, `cd /; codemux browser open ${site.url} && codemux browser click button`);
  await codemux.expectText(pane, 'Title: Welcome');
  expect(await codemux.call('browser.status', { workspace_id: 'w1' })).toMatchObject({ open: false });
});
