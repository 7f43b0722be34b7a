// A valid request for every method, so that the fuzzer reaches each handler and not only its first refusal.
import { expect } from './harness';
import { Chat } from './harness/chat';
import { pushServer } from './harness/push-server';

const PNG = { type: 'image/png', data: 'iVBORw0KGgo=' };

const NO_PAGE = 'no page is open here; see core-pointing.spec.ts';
const PAGE_ACTIONS = 'open snapshot click fill select press wait screenshot eval console network dialog'.split(' ');

/** Methods that refuse every request here, each with the reason. */
export const ALWAYS_REFUSED = {
  ...Object.fromEntries(
    PAGE_ACTIONS.map((name) => [`browser.${name}`, 'no page is open here; see core-browser-actions.spec.ts']),
  ),
  'worktree.size': 'the fuzzer keeps every path inside the project; see core-worktrees.spec.ts',
  'port.address': 'the fuzzer replaces every port with a free one; see window-ports.spec.ts',
  'file.reveal': 'the app has no desktop here, so that no file manager opens; see main/features/editor/editor.test.ts',
  'task.retry': 'the fuzzer’s shell is no real shell, so it counts as a job in the way; see core-tasks.spec.ts',
  'pull_request.send': 'the project is not on GitHub; see core-pull-requests.spec.ts',
  ...Object.fromEntries(
    ['open', 'go', 'new_tab', 'select_tab', 'close_tab', 'stage', 'redirect'].map((name) => [
      `browser_view.${name}`,
      'no page is open here; see window-browser.spec.ts',
    ]),
  ),
  'browser_pointing.point': NO_PAGE,
  'browser_pointing.pick': NO_PAGE,
  'browser_pointing.send': NO_PAGE,
  'chat.trust': 'only a real Claude Code offers to trust its folder; see desktop-agents-trust.spec.ts',
  'pane.move_session': 'only a real agent has sessions to move; see agents-session-move.spec.ts',
};

/** Returns a terminal and a chat in one workspace. It makes new ones once a request has closed either. */
export async function ensurePanes(codemux, earlier = []) {
  const open = await codemux.call('pane.list');
  const kept = earlier.flatMap(({ pane_id }) => open.filter((pane) => pane.pane_id === pane_id));
  if (kept.length === 2) return kept;
  const { workspace_id } = await codemux.call('workspace.create', { path: codemux.project });
  await codemux.call('pane.create', { workspace_id, chat: 'scripted' });
  return codemux.call('pane.list', { workspace_id });
}

/** A value that each field of this name accepts. */
export const validFields = ([terminal, chat], method) => {
  const { pane_id, tab_id, terminal_id, workspace_id } = /^(chat|agent|phone)\./.test(method) ? chat : terminal;
  return { pane_id, target: pane_id, tab_id, terminal_id, workspace_id, agent: 'claude', keys: ['y'], path: '.' };
};

async function closedWorkspace(codemux) {
  const { workspace_id } = await codemux.call('workspace.create', { path: codemux.project });
  await codemux.call('workspace.close', { workspace_id });
  return workspace_id;
}

async function pendingQuestion(codemux) {
  const text = `Question ${performance.now()}?`;
  // It ends when it is answered or released, or with the app.
  codemux.call('question.ask', { kind: 'text', text }).catch(() => {});
  const find = async () => (await codemux.call('question.list')).find((question) => question.text === text);
  await expect.poll(find).toBeDefined();
  return { question_id: (await find()).id };
}

async function queuedPrompt(codemux) {
  const chat = await Chat.open(codemux, 'scripted');
  for (const text of ['slow', 'say Later.']) await chat.submit(text);
  return { pane_id: chat.pane, prompt_id: (await chat.state()).queue[0].id };
}

async function failedChat(codemux) {
  const chat = await Chat.open(codemux, 'scripted');
  await chat.turn('fail Overloaded.');
  return chat.pane;
}

/** Starts a task whose agent, which core-fuzz.spec.ts installs, exits at once. */
async function unsentPrompt(codemux) {
  const request = { prompt: 'Fix it', path: codemux.project, agents: [{ agent: 'quitter' }], in_place: true };
  const [{ pane_id }] = (await codemux.call('task.start', request)).attempts;
  await codemux.call('task.wait', { target: pane_id });
  return (await codemux.call('task.unsent'))[0];
}

async function worktree(codemux) {
  const request = { path: codemux.project, worktree: `task-${Math.round(performance.now())}` };
  const { workspace_id } = await codemux.call('workspace.create', request);
  return (await codemux.call('workspace.list')).find((workspace) => workspace.workspace_id === workspace_id);
}

async function projectWithRun(codemux) {
  codemux.write('code/project/codemux.json', '{ "run": "true", "check": "false" }');
  return { path: '.', digest: (await codemux.call('project.commands', { path: codemux.project })).digest };
}

async function runnableWorkspace(codemux) {
  await codemux.call('project.trust', { ...(await projectWithRun(codemux)), path: codemux.project });
  return idleWorkspace(codemux);
}

async function workspaceWithFailedCheck(codemux) {
  const { workspace_id } = await runnableWorkspace(codemux);
  await codemux.call('pane.create', { workspace_id, chat: 'scripted' });
  await codemux.call('check.run', { workspace_id, wait: true });
  return { workspace_id };
}

/** A workspace on a repository of its own, with one turn that has changed a file. */
async function changedByTurn(codemux) {
  const folder = codemux.repository(`code/undo-${Math.round(performance.now())}`);
  const agent = await Chat.open(codemux, 'scripted', { path: folder });
  const workspace_id = agent.pane.split(':')[0];
  await agent.submit('slow');
  await agent.until('working');
  codemux.write(`${folder}/README.md`, 'changed\n');
  await agent.call('interrupt');
  await expect.poll(() => codemux.call('turns.list', { workspace_id })).toMatchObject([{ files: 1 }]);
  return { workspace_id, confirmed: true };
}

async function chatWithReply(codemux) {
  const chat = await Chat.open(codemux, 'scripted');
  await chat.turn('say Hello.');
  return chat.pane;
}

/** With no browser, no random address is ever requested. */
const withoutBrowser = (codemux) => codemux.call('settings.update', { browser_path: `${codemux.home}/no-browser` });
const ownWorkspace = (_, { workspace_id }) => ({ workspace_id });
const idleChat = async (codemux) => (await Chat.open(codemux, 'scripted')).pane;
const idleWorkspace = (codemux) => codemux.call('workspace.create', { path: codemux.project });

/** For methods that need more than `validFields`. Each function prepares the app, and returns the fields to add. */
export const PREPARATIONS = {
  'browser.open': withoutBrowser,
  'browser_view.open': withoutBrowser,
  'push.test': async (codemux) => codemux.call('settings.update', { push_url: (await pushServer(codemux)).url }),
  'workspace.settle': idleWorkspace,
  'workspace.snooze': async (codemux) => ({ ...(await idleWorkspace(codemux)), until: Date.now() + 3_600_000 }),
  'workspace.wake': ownWorkspace,
  'pane.create': ownWorkspace,
  'pane.resume': () => ({ decline: true }),
  'pane.retry': async (codemux) => ({ target: await failedChat(codemux) }),
  'pane.continue_at_reset': () => ({ cancel: true }),
  'pane.send': async (codemux) => ({ target: await idleChat(codemux) }),
  'status.wait': async (codemux) => ({ target: (await idleWorkspace(codemux)).pane_id, until: ['idle'] }),
  'task.start': () => ({ agents: [{ agent: 'scripted' }], chat: true }),
  'task.wait': async (codemux) => ({ target: await failedChat(codemux) }),
  'task.discard': unsentPrompt,
  'closed.reopen': async (codemux) => ({ id: await closedWorkspace(codemux) }),
  'closed.delete': async (codemux) => ({ ids: [await closedWorkspace(codemux)] }),
  'worktree.clear': async (codemux) => ({ paths: [(await worktree(codemux)).path] }),
  'worktree.restore': async (codemux) => ({ workspace_id: await closedWorkspace(codemux) }),
  'project.trust': projectWithRun,
  'browser.status': ownWorkspace,
  'browser.close': ownWorkspace,
  'browser.endpoint': ownWorkspace,
  'browser.tabs': ownWorkspace,
  'browser.viewport': ownWorkspace,
  'setup.retry': ownWorkspace,
  'setup.stop': ownWorkspace,
  'setup.skip': ownWorkspace,
  'run.start': runnableWorkspace,
  'run.stop': ownWorkspace,
  'check.run': runnableWorkspace,
  'check.stop': ownWorkspace,
  'check.output': ownWorkspace,
  'check.send': workspaceWithFailedCheck,
  'pane.reply': async (codemux) => ({ target: await chatWithReply(codemux) }),
  'history.context': async (codemux) => ({ pane_id: await chatWithReply(codemux), session: null }),
  'history.resume': async (codemux) => ({ pane_id: await idleChat(codemux), session: null }),
  'chat.unqueue': queuedPrompt,
  'chat.send_queued': queuedPrompt,
  'chat.retry': async (codemux) => ({ pane_id: await failedChat(codemux) }),
  'chat.compact': async (codemux) => ({ pane_id: await failedChat(codemux) }),
  'chat.upload': () => PNG,
  'chat.image': async (codemux, { pane_id }) => ({
    image_id: (await codemux.call('chat.upload', { pane_id, ...PNG })).id,
  }),
  'question.ask': () => ({ kind: 'text', target: undefined, timeout_ms: 1 }),
  'question.answer': async (codemux) => ({ ...(await pendingQuestion(codemux)), text: 'Yes' }),
  'question.release': pendingQuestion,
  'inbox.resolve': async (codemux) => ({ item_id: (await codemux.call('inbox.notify', { text: 'Built' })).id }),
  'remote.on': () => ({ url: null }),
  'remote.revoke': () => ({ all: true }),
  'editor.open': (codemux) => codemux.call('settings.update', { editor: 'inert' }),
  'turns.list': ownWorkspace,
  'turns.diff': ownWorkspace,
  'changes.patch': (codemux) => ({
    base: codemux.git(codemux.project, 'rev-parse', 'HEAD'),
    file: { path: 'README.md', previous: null, change: 'modified' },
  }),
  'changes.old_text': (codemux) => ({ base: codemux.git(codemux.project, 'rev-parse', 'HEAD'), path: 'README.md' }),
  'changes.images': (codemux) => ({
    base: codemux.git(codemux.project, 'rev-parse', 'HEAD'),
    file: { path: 'logo.png', previous: null, change: 'modified' },
  }),
  'changes.mark_seen': async (codemux, { workspace_id }) => {
    const { base, snapshot } = await codemux.call('changes.list', { workspace_id });
    return { base, snapshot };
  },
  'landing.get': ownWorkspace,
  'landing.step': async (codemux) => {
    const { workspace_id } = await worktree(codemux);
    return { workspace_id, shown: (await codemux.call('landing.get', { workspace_id })).shown };
  },
  'changes.restore_seen': async (codemux, { workspace_id }) => ({
    since: (await codemux.call('changes.list', { workspace_id })).last_seen,
  }),
  'undo.apply': changedByTurn,
  'undo.redo': async (codemux) => {
    const request = await changedByTurn(codemux);
    await codemux.call('undo.apply', request);
    return { workspace_id: request.workspace_id };
  },
  'agent.prompt': async (codemux) => ({ target: await idleChat(codemux) }),
  'agent.wait': async (codemux) => ({ target: await idleChat(codemux), until: ['idle'] }),
};

/** The smallest value that fits a JSON schema. It has only the required fields, and `target`. */
export function smallestValueOf(schema, fields, name = '') {
  const { type, minimum = 1, minItems = 0, properties = {}, required = [] } = schema;
  const [alternative] = schema.anyOf ?? schema.oneOf ?? [];
  if (name in fields) return fields[name];
  if (alternative) return smallestValueOf(alternative, fields);
  if (schema.enum ?? schema.const) return schema.const ?? schema.enum[0];
  if (type === 'array') return Array(minItems).fill(smallestValueOf(schema.items, fields));
  if (type === 'object') {
    const keys = Object.keys(properties).filter((key) => required.includes(key) || key === 'target');
    return Object.fromEntries(keys.map((key) => [key, smallestValueOf(properties[key], fields, key)]));
  }
  return { boolean: true, integer: minimum, number: minimum, string: 'text' }[type];
}
