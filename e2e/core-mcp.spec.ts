// `codemux mcp`, as a client on its standard streams sees it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { APP, handleOf } from './browser-actions.fixture';
import { expect, test } from './harness';
import { serveSite } from './harness/browser';

async function startServer(codemux) {
  const [file, ...first] = codemux.command;
  const child = spawn(file, [...first, 'mcp'], { cwd: codemux.project, env: codemux.env });
  codemux.cleanUps.push(() => child.kill());
  const replies = [];
  createInterface(child.stdout).on('line', (line) => {
    const { id, result, error } = JSON.parse(line);
    replies[id](result ?? error);
  });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = (method, params) => new Promise((resolve) => send({ id: replies.push(resolve) - 1, method, params }));
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 't', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  const call = (name, input = {}) => request('tools/call', { name, arguments: input });
  return {
    child,
    request,
    call,
    async text(name, input) {
      const { content, isError } = await call(name, input);
      return `${isError ? 'failed: ' : ''}${content[0].text}`;
    },
    cancelLast: () => send({ method: 'notifications/cancelled', params: { requestId: replies.length - 1 } }),
  };
}

async function question(codemux) {
  await expect.poll(() => codemux.call('question.list')).toHaveLength(1);
  return (await codemux.call('question.list'))[0];
}

test('the server starts without the app, and then notifies and asks through it', async ({ codemux }) => {
  const mcp = await startServer(codemux);
  const { tools } = await mcp.request('tools/list');
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['browser_open', 'monitor', 'notify', 'ask']));
  expect(await mcp.text('notify', { text: 'Early' })).toMatch(/^failed: Codemux is not running/);

  await codemux.serve();
  expect(await mcp.text('notify', { text: 'Migrated' })).toMatch(/^Sent/);
  expect(await codemux.call('inbox.list')).toMatchObject([{ text: 'Migrated' }]);
  expect(await mcp.text('notify', { txt: 'Typo' })).toMatch(/^failed: .*text/s);

  const answer = mcp.text('ask', { text: 'Drop it?', choices: [{ id: 'no', label: 'Keep it' }] });
  await codemux.call('question.answer', { question_id: (await question(codemux)).id, choices: ['no'] });
  expect(await answer).toBe('no');
  expect(await mcp.text('ask', { text: 'Anyone?', timeout: 0.1 })).toBe('failed: nobody answered in time');

  void mcp.call('ask', { text: 'Cancelled?' });
  await question(codemux);
  mcp.cancelLast();
  await expect.poll(() => codemux.call('question.list')).toEqual([]);

  void mcp.call('ask', { text: 'Abandoned?' });
  await question(codemux);
  mcp.child.stdin.end();
  expect(await once(mcp.child, 'exit')).toEqual([0, null]);
  await expect.poll(() => codemux.call('question.list')).toEqual([]);
});

test('a question of the server lasts through a restart of the app @full', async ({ codemux }) => {
  await codemux.serve();
  await codemux.workspace();
  const mcp = await startServer(codemux);
  const answer = mcp.text('ask', { text: 'Which port?' });
  const { id } = await question(codemux);
  await codemux.kill();
  await codemux.serve();
  expect(await question(codemux)).toMatchObject({ id });
  await codemux.cli('answer', id, '8123');
  expect(await answer).toBe('8123');
});

test('the server drives the browser, and a cancelled click is never made @full', async ({ codemux }) => {
  const site = await serveSite(codemux, APP);
  await codemux.serve();
  await codemux.workspace();
  const mcp = await startServer(codemux);
  expect(await mcp.text('browser_open', { url: site.url })).toContain('Title: Sign up');
  const form = await mcp.text('browser_snapshot');
  const disable = (is) => mcp.text('browser_eval', { script: `document.querySelector('button').disabled = ${is}` });
  await disable(true);
  void mcp.call('browser_click', { ref: 'button' });
  // Long enough for the click to be waiting in the page.
  expect(await codemux.run(['browser', 'wait', 'Never', '--timeout', '1'])).toMatchObject({ code: 3 });
  mcp.cancelLast();
  await mcp.text('browser_snapshot');
  await disable(false);
  expect(await mcp.text('browser_wait', { url: 'welcome', timeout: 1.5 })).toMatch(/^failed: the address did not/);

  await mcp.text('browser_fill', { ref: handleOf(form, 'textbox "Name"'), text: 'Ada' });
  await mcp.text('browser_select', { ref: handleOf(form, 'combobox "Plan"'), options: ['team'] });
  expect(await mcp.text('browser_click', { ref: 'button' })).toContain('/welcome?name=Ada&plan=team');
  expect(await mcp.text('browser_console', { errors: true })).toMatch(/^\[error\] /);
  expect(await mcp.text('browser_network')).toMatch(/^200 GET/);
  expect(await mcp.text('browser_viewport', { width: 400 })).toMatch(/^failed: give both/);
  expect(await mcp.text('browser_viewport', { width: 400, height: 300 })).toBe('400x300');
  const [picture] = (await mcp.call('browser_screenshot')).content;
  expect([picture.mimeType, Buffer.from(picture.data, 'base64').readUInt32BE(16)]).toEqual(['image/png', 400]);
  await mcp.text('browser_close');
  expect(await mcp.text('browser_status')).toBe('The browser is closed.');
});
