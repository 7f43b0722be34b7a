#!/usr/bin/env node
// A scripted ACP agent, for quick tests of chats. A prompt that names no script gets "You said: PROMPT".
// In an argument, \n is a new line. Files in the chat's folder steer it: `release` ends a wait, `signed-out`
// makes a start fail, and `forgetful` a resume.
import { exec, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failure, output, permission, released, request, say, serve, tool, update } from './acp.mjs';

const OPTIONS = [
  { optionId: 'ever', kind: 'allow_always', name: 'Always allow' },
  { optionId: 'yes', kind: 'allow_once', name: 'Yes' },
  { optionId: 'no', kind: 'reject_once', name: 'No' },
];
const TODO_MARKS = { '+': 'completed', '>': 'in_progress' };
const chosen = { model: 'small', mode: 'ask', thought_level: 'low' };

const select = (id, options) => ({
  id,
  name: id,
  category: id,
  type: 'select',
  currentValue: chosen[id],
  options: Object.entries(options).map(([value, name]) => ({ value, name })),
});
const offer = () => ({
  configOptions: [
    select('model', { small: 'Small', large: 'Large' }),
    select('mode', { ask: 'Ask', auto: 'Auto' }),
    ...(chosen.model === 'large' ? [select('thought_level', { low: 'Low', high: 'High' })] : []),
  ],
});

const command = (text) => ({ kind: 'execute', title: 'A command', rawInput: { command: text } });
const change = (file) => ({
  kind: 'edit',
  title: 'An edit',
  locations: [{ path: path.resolve(file) }],
  content: [{ type: 'diff', path: path.resolve(file), oldText: 'one\ntwo\nthree\n', newText: 'one\n2\nthree\n' }],
});

/** A refusal ends the turn. */
async function approve(fields) {
  const call = tool({ ...fields, status: 'pending' });
  const picked = await permission(call, OPTIONS);
  const allowed = picked === 'yes';
  call({ status: allowed ? 'completed' : 'failed' });
  return allowed ? say('Allowed.') : 'end_turn';
}

const scripts = {
  say: (text) => say(text),
  async stream(text) {
    for (const word of text.match(/\s*\S+\s*/g)) await sleep(10).then(() => say(word));
  },
  think: (text) => say(text, 'agent_thought_chunk'),
  /** `run COMMAND => OUTPUT` */
  run(text) {
    const [line, printed = 'ok\n'] = text.split(' => ');
    tool(command(line))({ status: 'completed', content: output(printed) });
  },
  'run-failing': (line) => tool(command(line))({ status: 'failed', content: output('exit code 1') }),
  async 'run-slow'(line, { signal }) {
    const call = tool(command(line));
    call({ content: output('started\n') });
    await released(signal);
    call({ status: signal.aborted ? 'failed' : 'completed', content: output('started\nended\n') });
  },
  /** Really runs it. */
  async shell(line) {
    const call = tool(command(line));
    const [error, ...printed] = await new Promise((done) => exec(line, (...outcome) => done(outcome)));
    call({ status: error ? 'failed' : 'completed', content: output(printed.join('')) });
  },
  /** Neither the end of its input nor SIGTERM ends it. */
  stubborn() {
    process.exit = () => {};
    process.on('SIGTERM', () => {});
    setInterval(() => {}, 60_000);
  },
  edit: (file) => tool(change(file))({ status: 'completed' }),
  permission: (line) => approve(command(line)),
  'permission-edit': (file) => approve(change(file)),
  /** `todos +Done, >Active, Pending` */
  todos(list) {
    const entries = list.split(', ').map((todo) => ({
      content: todo.replace(/^[+>]/, ''),
      status: TODO_MARKS[todo[0]] ?? 'pending',
      priority: 'medium',
    }));
    update('plan', { entries });
  },
  slow: (_, { signal }) => released(signal),
  /** As `slow`, but it ignores a cancel. */
  deaf: () => released(),
  /** That many items: messages and commands by turns. */
  many(count) {
    for (let item = 1; item <= count; item++) {
      if (item % 2) say(`Message ${item}, with **bold** and \`code\`.`);
      else tool({ ...command(`echo ${item}`), status: 'completed', content: output(`${item}\n`) });
    }
  },
  options: () => say(`Model ${chosen.model}, mode ${chosen.mode}.`),
  effort: () => say(`Effort ${chosen.thought_level}.`),
  session: (_, { sessionId }) => say(`Session ${sessionId}.`),
  /** Writes `agent.pid`, and `child.pid` for a process that it starts. */
  pids() {
    writeFileSync('child.pid', String(spawn('sleep', ['600'], { stdio: 'ignore' }).pid));
    writeFileSync('agent.pid', String(process.pid));
  },
  env: (name) => say(`${name}=${process.env[name] ?? ''}`),
  /** Ends the turn with this stop reason. */
  stop: (reason) => reason,
  /** Calls a method of the client's, and says the code of its error. */
  request: async (method) => say(`Error ${(await request(method, {})).error?.code}.`),
  fail: (cause) => Promise.reject(failure(-32603, `Internal error: ${cause || 'The model is overloaded.'}`)),
  'signed-out': () => Promise.reject(failure(-32000, 'Authentication required')),
  warn: (words) => new Promise((done) => process.stderr.write(`${words}\n`, () => done())),
  die: (words) => new Promise(() => process.stderr.write(`${words || 'Out of memory.'}\n`, () => process.exit(3))),
  rubbish: () => new Promise(() => process.stdout.write('{"jsonrpc": oops\n')),
};

await serve({
  scripts,
  capabilities: { loadSession: true, promptCapabilities: { image: true } },
  offer,
  commands: [
    { name: 'review', description: 'Reviews the changes', input: { hint: 'focus' } },
    { name: 'compact', description: 'Compacts the context' },
  ],
  methods: {
    'session/set_config_option': ({ configId, value }) => {
      const { options } = offer().configOptions.find(({ id }) => id === configId);
      if (!options.some((option) => option.value === value)) throw failure(-32602, `There is no ${value}.`);
      chosen[configId] = value;
      return offer();
    },
  },
});
