// Tells Codemux what this agent is doing. With ASKS it also brings back the user's answers.
// It does nothing where Codemux is absent.
// OpenCode 2 runs nothing of this file by itself: codemux/tui.js reports for it, with the functions exported here.
// `codemux hooks uninstall` removes it.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const AGENT = 'opencode';
const ASKS = false;
const HOME = process.env.CODEMUX_HOME || path.join(homedir(), '.codemux');
const FOLDER = path.join(HOME, 'hooks');
const NOTIFIER = path.join(FOLDER, 'notify.sh');
/** With --auto the agent still sends a request, and answers it itself well within this time. */
export const AUTOMATIC_MS = 400;
/** The agent shows its own dialog while Codemux asks, so a long wait costs nothing. */
const ASK_SECONDS = 86_400;
/** Set by any copy of the plugin that has ASKS, for the one copy that is active. */
const ANY_ASKS = Symbol.for('codemux.asks');
const TELLING = /^(session\.(status|error|wakeup)|(permission|question)\.(replied|rejected))$/;

if (ASKS) globalThis[ANY_ASKS] = true;

const isWanted = () =>
  existsSync(NOTIFIER) && (process.env.CODEMUX_SESSION_ID || existsSync(path.join(FOLDER, 'everywhere', AGENT)));

export function notify(payload) {
  return new Promise((done) => {
    if (!isWanted()) return done();
    const notifier = spawn('/bin/sh', [NOTIFIER, AGENT], { stdio: ['pipe', 'ignore', 'ignore'] });
    notifier.on('error', done).on('exit', done);
    notifier.stdin.on('error', () => {}).end(JSON.stringify(payload));
  });
}

/** Gives what Codemux printed, which is the user's decision or nothing. */
export function ask(payload, signal) {
  return new Promise((done) => {
    if (!globalThis[ANY_ASKS] || !isWanted() || signal.aborted) return done('');
    const args = ['take-request', AGENT, String(ASK_SECONDS)];
    const asker = spawn(path.join(HOME, 'bin', 'codemux'), args, { stdio: ['pipe', 'pipe', 'ignore'], signal });
    let printed = '';
    asker.on('error', () => done('')).on('close', (code) => done(code === 0 ? printed : ''));
    asker.stdout.setEncoding('utf8').on('data', (text) => {
      printed += text;
    });
    asker.stdin.on('error', () => {}).end(JSON.stringify(payload));
  });
}

/** Posts the decision directly, since the client's public methods accept neither a reason nor answers to a question. */
function deliver(client, { type, properties: { id, sessionID } }, decision) {
  if (decision.reply && !decision.message) {
    const request = { path: { id: sessionID, permissionID: id }, body: { response: decision.reply } };
    return client.postSessionIdPermissionsPermissionId(request);
  }
  const headers = { 'Content-Type': 'application/json' };
  return client._client.post({ url: `/${type.split('.')[0]}/${id}/reply`, headers, body: decision });
}

/** If the plugin is installed for both the user and the project, only the copy that loads first is active. */
function isFirstCopy() {
  const [file] = import.meta.url.split('?');
  const first = Symbol.for('codemux.plugin');
  globalThis[first] ??= file;
  return globalThis[first] === file;
}

async function server({ client, directory } = {}) {
  if (!isFirstCopy()) return {};
  // Each child session's title. Kept here, because Codemux may be restarted while a child works.
  const children = new Map();
  // The input of each tool call. A request has only the call's id, not its folder or description.
  const inputs = new Map();
  let queue = Promise.resolve();

  /** Sends events in order, without making the agent wait. */
  function send(sessionID, payload) {
    const child = children.has(sessionID);
    queue = queue.then(() => notify({ ...payload, child, cwd: directory })).catch(() => {});
  }

  // The size of the context window of each model that has been used.
  const windows = new Map();

  /** Reports the tokens of a finished message, with the totals of its session. Codemux shows them only for its panes. */
  async function sendUsage({ sessionID, summary, tokens, providerID, modelID }) {
    if (!process.env.CODEMUX_SESSION_ID || children.has(sessionID)) return;
    const { data } = await client.session.get({ path: { id: sessionID } });
    send(sessionID, {
      type: 'message.usage',
      properties: { sessionID },
      message: { summary, tokens },
      session: { tokens: data?.tokens, cost: data?.cost },
      window: windows.get(`${providerID}/${modelID}`),
    });
  }

  /** The open requests, each with the means to cancel its wait for Codemux. */
  const open = new Map();
  function drop(matches) {
    for (const [request, waiting] of open) {
      if (!matches(request)) continue;
      open.delete(request);
      waiting.abort();
    }
  }

  /** Reports a request, unless it has been answered already. */
  function tell(asked) {
    const waiting = open.get(asked.properties);
    if (!waiting) return;
    const { sessionID, tool } = asked.properties;
    const event = { ...asked, cwd: directory, subagent: children.get(sessionID), tool_input: inputs.get(tool?.callID) };
    send(sessionID, event);
    queue
      .then(() => ask(event, waiting.signal))
      .then((printed) => printed && deliver(client, event, JSON.parse(printed)))
      .catch(() => {});
  }

  return {
    async event({ event: { id, type, properties } }) {
      const { sessionID, info, part } = properties ?? {};
      if (type.startsWith('session.') && info?.parentID) children.set(info.id, info.title);
      if (/\.(replied|rejected)$/.test(type)) drop((request) => request.id === properties.requestID);
      if (type === 'session.idle') drop((request) => request.sessionID === sessionID);
      if (type === 'permission.asked' || type === 'question.asked') {
        open.set(properties, new AbortController());
        if (type === 'question.asked') tell({ id, type, properties });
        else setTimeout(tell, AUTOMATIC_MS, { id, type, properties });
        return;
      }
      if (type === 'message.updated' && info?.time?.completed) sendUsage(info).catch(() => {});
      if (part?.type === 'tool') {
        const { status, input } = part.state ?? {};
        if (status === 'running' && input?.command) inputs.set(part.callID, input);
        else inputs.delete(part.callID);
      }
      const isWholeText = type === 'message.part.updated' && part?.type === 'text' && part.time?.end;
      if (isWholeText || TELLING.test(type)) send(sessionID ?? part?.sessionID, { id, type, properties });
    },
    async 'chat.message'(input, output) {
      const prompt = output?.parts?.find((part) => part.type === 'text' && !part.synthetic)?.text;
      send(input.sessionID, { type: 'chat.message', input: { sessionID: input.sessionID }, prompt });
    },
    async 'chat.params'({ model }) {
      windows.set(`${model?.providerID}/${model?.id}`, model?.limit?.context);
    },
    async 'tool.execute.after'({ tool, sessionID, callID, args }) {
      const input = { tool, sessionID, callID, args: tool === 'background_process' ? args : undefined };
      send(sessionID, { type: 'tool.execute.after', input });
    },
    async dispose() {
      drop(() => true);
      await queue;
    },
  };
}

// OpenCode 1 calls `server`. OpenCode 2 shows an error for a plugin without `setup`, and for two plugins with one id.
export default { id: `codemux ${import.meta.url.split('?')[0]}`, server, setup() {} };
