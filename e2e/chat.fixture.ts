// What the specs of the scripted chat share.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test as base, expect, isRunning } from './harness';
import { Chat } from './harness/chat';
import { installScriptedChat } from './stand-ins';

export const test = base.extend({
  /** A chat with the scripted agent, in an app without a window. */
  chat: async ({ codemux }, use) => {
    installScriptedChat(codemux);
    await codemux.serve();
    await use(await Chat.open(codemux, 'scripted'));
  },
});

/** Has the provider start a child and, where that can be found again, an orphan in a session of its own. Gives all their pids. */
export async function startFamily(chat) {
  const orphan = process.platform === 'linux' ? 'shell setsid sleep 600 >/dev/null 2>&1 & echo $! >orphan.pid' : '';
  await chat.turn(`pids\nstubborn\n${orphan}`);
  const names = ['agent', 'child', ...(orphan ? ['orphan'] : [])];
  const pids = names.map((name) => Number(readFileSync(path.join(chat.codemux.project, `${name}.pid`), 'utf8')));
  expect(pids.filter(isRunning)).toEqual(pids);
  return pids;
}

export const expectEnded = (pids) => expect.poll(() => pids.filter(isRunning), { intervals: [50] }).toEqual([]);
