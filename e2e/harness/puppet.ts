// A puppet is a fake agent that sends exactly the hooks and reports that a test asks for, at the moment it asks.
import { once } from 'node:events';
import { request } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { shellQuote } from '../../protocol/text';
import { ROOT } from './instance';

const PROGRAM = path.join(ROOT, 'e2e/harness/puppet-program.mjs');

export const shellTask = (command, id = 'b1') => ({
  id,
  type: 'shell',
  status: 'running',
  description: 'Dev server',
  command,
});

/** Starts a puppet in a pane's shell, or in a new workspace. */
export async function puppet(codemux, given) {
  const pane = given ?? (await codemux.workspace());
  const socketPath = path.join(codemux.root, `${pane.replace(':', '')}.sock`);
  await codemux.shell(pane, [process.execPath, PROGRAM, socketPath].map(shellQuote).join(' '));
  await codemux.expectText(pane, 'puppet ready');

  const tell = async (action, argument) => {
    const [response] = await once(
      request({ socketPath, method: 'POST', agent: false }).end(JSON.stringify({ action, argument })),
      'response',
    );
    return json(response);
  };
  const hook = (event, fields = {}) =>
    tell('hook', { hook_event_name: event, session_id: `session-${pane}`, ...fields });
  return {
    pane,
    pid: await tell('pid'),
    hook,
    typed: () => tell('typed'),
    job: (command) => tell('job', command),
    run: (command) => tell('run', command),
    prompt: (prompt = 'Fix the build') => hook('UserPromptSubmit', { prompt }),
    ask: (command) => hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command } }),
    decision: (tool_name, tool_input, fields) =>
      tell('decision', {
        hook_event_name: 'PermissionRequest',
        session_id: `session-${pane}`,
        tool_name,
        tool_input,
        ...fields,
      }),
    report: (state, message = '') =>
      tell('write', `\x1b]7501;state=${state}:app=claude-code:msg=${Buffer.from(message).toString('base64')}\x07`),
    async finish(fields) {
      await this.prompt();
      await hook('Stop', fields);
    },
  };
}
