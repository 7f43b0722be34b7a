// Tells Codemux what this agent is doing. It only listens, and does nothing where Codemux is absent.
// `codemux hooks uninstall` removes it.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const AGENT = 'opencode';
const FOLDER = path.join(process.env.CODEMUX_HOME || path.join(homedir(), '.codemux'), 'hooks');
const NOTIFIER = path.join(FOLDER, 'notify.sh');
/** With --auto it still asks, and answers itself well within this. */
const AUTOMATIC_MS = 400;
const TELLING = /^(session\.(status|error|wakeup)|(permission|question)\.(asked|replied|rejected))$/;

const isWanted = () =>
  existsSync(NOTIFIER) && (process.env.CODEMUX_SESSION_ID || existsSync(path.join(FOLDER, 'everywhere', AGENT)));

function notify(payload) {
  return new Promise((done) => {
    if (!isWanted()) return done();
    const notifier = spawn('/bin/sh', [NOTIFIER, AGENT], { stdio: ['pipe', 'ignore', 'ignore'] });
    notifier.on('error', done).on('exit', done);
    notifier.stdin.on('error', () => {}).end(JSON.stringify(payload));
  });
}

/** Installed for both the user and the project, only the copy that loads first speaks. */
function isFirstCopy() {
  const [file] = import.meta.url.split('?');
  const first = Symbol.for('codemux.plugin');
  globalThis[first] ??= file;
  return globalThis[first] === file;
}

// The only export: anything beside it would have the whole file rejected.
export async function CodemuxPlugin() {
  if (!isFirstCopy()) return {};
  // Kept here, because Codemux may be restarted while a child works.
  const children = new Set();
  let queue = Promise.resolve();

  /** In order, and without holding the agent up. */
  function send(sessionID, payload) {
    const child = children.has(sessionID);
    queue = queue.then(() => notify({ ...payload, child })).catch(() => {});
  }

  /** Requests that may yet be answered automatically, and then are never told. */
  const held = new Map();
  function drop(matches) {
    for (const [id, request] of held) if (matches(request)) held.delete(id);
  }

  return {
    async event({ event: { id, type, properties } }) {
      const { sessionID, info, part } = properties ?? {};
      if (type.startsWith('session.') && info?.parentID) children.add(info.id);
      if (type === 'permission.replied') drop((request) => request.id === properties.requestID);
      if (type === 'session.idle') drop((request) => request.sessionID === sessionID);
      if (type === 'permission.asked') {
        held.set(properties.id, properties);
        setTimeout(() => held.delete(properties.id) && send(sessionID, { id, type, properties }), AUTOMATIC_MS);
        return;
      }
      const isWholeText = type === 'message.part.updated' && part?.type === 'text' && part.time?.end;
      if (isWholeText || TELLING.test(type)) send(sessionID ?? part?.sessionID, { id, type, properties });
    },
    async 'chat.message'(input, output) {
      const prompt = output?.parts?.find((part) => part.type === 'text' && !part.synthetic)?.text;
      send(input.sessionID, { type: 'chat.message', input: { sessionID: input.sessionID }, prompt });
    },
    async 'tool.execute.after'({ tool, sessionID, callID, args }) {
      const input = { tool, sessionID, callID, args: tool === 'background_process' ? args : undefined };
      send(sessionID, { type: 'tool.execute.after', input });
    },
    async dispose() {
      await queue;
    },
  };
}
