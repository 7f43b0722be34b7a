// Tells Codemux what Pi is doing. It only listens, and does nothing where Codemux is absent.
// `codemux hooks uninstall` removes it.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const EVENTS = [
  'session_start',
  'session_shutdown',
  'before_agent_start',
  'agent_start',
  'tool_execution_end',
  'ui_prompt_start',
  'ui_prompt_end',
  'agent_end',
  'agent_settled',
];
/** These change only the context's fill, which Codemux shows for its own panes. */
const USAGE_EVENTS = process.env.CODEMUX_SESSION_ID ? ['session_compact', 'session_tree', 'model_select'] : [];

function notify(payload) {
  const folder = path.join(process.env.CODEMUX_HOME || path.join(homedir(), '.codemux'), 'hooks');
  const script = path.join(folder, 'notify.sh');
  const isWanted = process.env.CODEMUX_SESSION_ID || existsSync(path.join(folder, 'everywhere', 'pi'));
  return new Promise((done) => {
    if (!isWanted || !existsSync(script)) return done();
    const notifier = spawn('/bin/sh', [script, 'pi'], { stdio: ['pipe', 'ignore', 'ignore'] });
    notifier.on('error', done).on('exit', done);
    notifier.stdin.on('error', () => {}).end(JSON.stringify(payload));
  });
}

/** The session's tokens and cost, added up as for Pi's own footer, and the fill of its context. */
function usageOf(ctx) {
  const all = ctx.sessionManager.getEntries().flatMap((entry) => entry.usage ?? entry.message?.usage ?? []);
  const sum = (amountOf) => all.reduce((total, usage) => total + (amountOf(usage) ?? 0), 0);
  const counts = ['input', 'output', 'cacheRead', 'cacheWrite'].map((name) => [name, sum((usage) => usage[name])]);
  const { tokens: context, contextWindow: window } = ctx.getContextUsage?.() ?? {};
  return { ...Object.fromEntries(counts), cost: sum(({ cost }) => cost?.total), context, window };
}

/** An event may hold the whole conversation, so only these parts of it leave Pi. */
function summarize({ type, reason, prompt, kind, title, aborted, messages }, ctx) {
  const last = messages?.findLast(({ role }) => role === 'assistant');
  const content = last?.content?.filter((block) => block.type === 'text');
  return {
    ...{ type, reason, prompt, kind, title, aborted },
    messages: last && [{ role: last.role, stopReason: last.stopReason, errorMessage: last.errorMessage, content }],
    // Pi overwrites its command line, from which Resume would otherwise read its options.
    argv: process.argv,
    usage: usageOf(ctx),
    ctx: {
      sessionId: ctx.sessionManager.getSessionId(),
      sessionFile: ctx.sessionManager.getSessionFile(),
      // Its reason for a session's start does not tell a resumed one from a new one.
      resumed: type === 'session_start' && ctx.sessionManager.getEntries().some((entry) => entry.type === 'message'),
      mode: ctx.mode,
      hasUI: ctx.hasUI,
    },
  };
}

/** If the extension is installed for both the user and the project, only the copy that loads first is active. */
function isFirstCopy() {
  const [file] = import.meta.url.split('?');
  const first = Symbol.for('codemux.plugin');
  globalThis[first] ??= file;
  return globalThis[first] === file;
}

export default function codemux(pi) {
  let queue = Promise.resolve();
  // Pi waits until each event is sent, which keeps the events in order with what Pi reports to the terminal.
  async function tell(event, ctx) {
    try {
      const summary = summarize(event, ctx);
      queue = queue.then(() => notify(summary)).catch(() => {});
      await queue;
    } catch {
      // Whatever went wrong, Pi carries on as if there were no extension.
    }
  }
  for (const name of [...EVENTS, ...USAGE_EVENTS]) {
    try {
      if (isFirstCopy()) pi.on(name, tell);
    } catch {
      // An extension that throws while it loads would stop Pi from starting.
    }
  }
}
