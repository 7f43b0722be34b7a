// What reaches a push server, and what never does. When it is sent is in main/features/push/schedule.test.ts.
import { expect, test } from './harness';
import { pushServer } from './harness/push-server';
import { eventually, reporter } from './inbox.fixture';

const TOKEN = 'tk_dummy';
const titleOf = ({ headers }) => Buffer.from(headers.title.match(/^=\?UTF-8\?B\?(.*)\?=$/)[1], 'base64').toString();

async function start(codemux, settings) {
  const server = await pushServer(codemux);
  await codemux.serve();
  await codemux.call('settings.update', {
    push_url: server.url,
    push_token: TOKEN,
    push_after_seconds: 0,
    ...settings,
  });
  return server;
}

test('ntfy hears of each condition once, with its contents only by consent', async ({ codemux }) => {
  const { requests } = await start(codemux);
  const heard = [];
  async function expectNext(title, message) {
    heard.push([title, message]);
    await eventually(() => requests.map((request) => [titleOf(request), request.body])).toEqual(heard);
  }
  const agent = await reporter(codemux, { name: '請求書' });
  const muted = await reporter(codemux);
  await codemux.call('workspace.mute', { workspace_id: muted.id, muted: true });

  await muted.become('permission', 'Unwanted');
  await agent.become('permission', 'Private');
  await expectNext('Needs you · Codemux', 'An agent is waiting for your answer.');
  expect(requests[0]).toMatchObject({
    path: '/my-topic',
    headers: { authorization: `Bearer ${TOKEN}`, priority: 'high' },
  });

  await codemux.call('settings.update', { push_contents: true });
  await agent.become('review', 'Готово 🎉');
  await expectNext('Finished · 請求書', 'Готово 🎉');
  await agent.become('working');
  await agent.become('error', 'Out of credit');
  await expectNext('Failed · 請求書', 'Out of credit');
  await codemux.call('inbox.notify', { text: 'Deployed', cwd: codemux.project });
  await expectNext('Notice · project', 'Deployed');
  codemux.call('question.ask', { kind: 'text', text: 'Which port?', cwd: codemux.project }).catch(() => {});
  await expectNext('Needs you · project', 'Which port?');
});

test('a webhook is retried, a refusal is told once, and the token stays in its file', async ({ codemux }) => {
  const { requests, statuses, url } = await start(codemux, { push_format: 'webhook' });
  const notify = (text) => codemux.call('inbox.notify', { text });
  const complaints = async () => (await codemux.call('window.attach')).notices.filter(({ text }) => /push/.test(text));

  statuses.push(503);
  const { id, at } = await notify('Private');
  const push = {
    version: 1,
    id,
    at,
    event: 'notice',
    title: 'Notice · Codemux',
    agent: null,
    pane_id: null,
    url: null,
  };
  await eventually(() => requests.map(({ body }) => JSON.parse(body))).toEqual(
    Array(2).fill({ ...push, message: 'An agent has left you a notice.' }),
  );

  statuses.push(401, 403, 307);
  await notify('One');
  await eventually(complaints).toHaveLength(1);
  await notify('Two');
  await eventually(() => requests).toHaveLength(4);
  await expect(codemux.call('push.test')).rejects.toThrow('answered 307; give the address that it redirects to');
  expect(await complaints()).toMatchObject([{ text: expect.stringContaining('answered 401; check the token') }]);
  expect(JSON.stringify(await codemux.call('window.attach')) + codemux.log).not.toContain(TOKEN);

  await codemux.call('push.test');
  expect(await complaints()).toEqual([]);
  expect(requests.map(({ path }) => path)).toEqual(Array(6).fill('/my-topic'));

  for (const push_url of ['my-topic', 'ftp://127.0.0.1/', url.replace('//', '//me:secret@')]) {
    await expect(codemux.call('settings.update', { push_url })).rejects.toThrow(/push_url: give an http/);
  }
  await codemux.call('settings.update', { push_url: '' });
  await expect(codemux.call('push.test')).rejects.toThrow('there is no address');
});
