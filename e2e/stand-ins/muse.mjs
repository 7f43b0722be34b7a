#!/usr/bin/env node
// Stands in for Muse Code, from what other integrations report of it.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { confirm, converse, Interrupted, readJson, runHook, work } from './terminal.mjs';

const { XDG_CONFIG_HOME = `${homedir()}/.config`, XDG_DATA_HOME = `${homedir()}/.local/share` } = process.env;
const [subcommand, resumed] = process.argv.slice(2);
if (subcommand === '--version') {
  console.log('1.4.13');
  process.exit();
}

const variables = (names) => Object.fromEntries(names.map((name) => [name, process.env[name]]));

/** Hooks get an almost empty environment. Only managed ones get more, and only what the settings name. */
function hookSources() {
  const settings = readJson(`${XDG_CONFIG_HOME}/muse/settings.json`);
  if (settings?.schema_version !== 1) return [];
  const env = variables(['HOME', 'PATH', 'TERM', 'USER']);
  const managed = readJson(settings.managed_hooks_path ?? '');
  const isAccepted = managed && !('managed_hooks_env_vars' in managed);
  return [
    { hooks: isAccepted ? managed.hooks : {}, env: { ...env, ...variables(settings.managed_hooks_env_vars ?? []) } },
    { hooks: settings.hooks ?? {}, env },
  ];
}

const sources = hookSources();
const session = subcommand === 'resume' ? resumed : randomUUID();
const day = new Date().toISOString().slice(0, 10).replaceAll('-', '/');
const transcript_path = `${XDG_DATA_HOME}/muse/sessions/${day}/${session}/session.jsonl`;
let turn_id;
let sequence = 0;

function fire(event, fields = {}) {
  const common = { session_id: session, turn_id, cwd: process.cwd(), model: 'muse', permission_mode: 'default' };
  const payload = { hook_event_name: event, ...common, transcript_path, ...fields };
  const threads = { MUSE_SESSION_ID: session, MUSE_THREAD_ID: payload.session_id };
  for (const { hooks, env } of sources) {
    const entries = (hooks[event] ?? []).flatMap((group) => group.hooks);
    for (const { command } of entries) runHook(command, payload, { env: { ...env, ...threads } });
  }
}

function record(event) {
  const line = {
    sequence: ++sequence,
    payload_type: 'runtime.session',
    payload: { kind: 'run', run_id: turn_id, event },
  };
  mkdirSync(path.dirname(transcript_path), { recursive: true });
  appendFileSync(transcript_path, `${JSON.stringify(line)}\n`);
}

/** A child fires hooks as a session of its own. Gives the function that ends it. */
function startChild(subagent_id) {
  const child_session_id = randomUUID();
  const asChild = { session_id: child_session_id, turn_id: child_session_id };
  fire('SubagentStart', { subagent_id, child_session_id });
  fire('UserPromptSubmit', { ...asChild, prompt: 'Look around' });
  return () => {
    fire('Stop', { ...asChild, last_assistant_message: 'Nothing to add.' });
    fire('SubagentStop', { subagent_id, child_session_id });
  };
}

/** Every command is put to the automatic judge, and only some reach the user. */
async function shell(command, { asks }) {
  const call = { tool_name: 'bash', tool_input: { command }, tool_use_id: randomUUID() };
  fire('PreToolUse', call);
  fire('PermissionRequest', call);
  if (asks) fire('Notification', { notification_type: 'permission_prompt' });
  if (asks && !(await confirm('Waiting for approval...'))) throw new Interrupted();
  startChild('skill-reminder')();
  await work('Running the command');
  fire('PostToolUse', call);
}

const TURNS = {
  work: () => shell('npm test', { asks: false }),
  approve: () => shell('rm -r build', { asks: true }),
  fail: () => Promise.reject(new Error('Connection failed')),
  async question() {
    const prompt_id = randomUUID();
    const questions = [{ id: 'colour', header: 'Colour', question: 'Which colour?', options: [{ label: 'Red' }] }];
    record({ kind: 'user_input_prompt_requested', prompt_id, questions });
    await confirm('Which colour?');
    record({ kind: 'user_input_prompt_settled', prompt_id, outcome: 'answered' });
  },
  /** Gives what goes on after the turn's end. */
  async delegate() {
    const endChild = startChild(randomUUID());
    return () => work('The child works on').then(endChild);
  },
};

async function play(prompt) {
  if (prompt.startsWith('!')) {
    const call = { tool_name: 'bash', tool_input: { command: prompt.slice(1) }, tool_use_id: `user_shell_${sequence}` };
    for (const event of ['PreToolUse', 'PostToolUse']) fire(event, call);
    return;
  }
  turn_id = randomUUID();
  record({ kind: 'started' });
  fire('UserPromptSubmit', { prompt });
  // This one outlives the turn, and must not hold it open.
  const endReminder = startChild('memory-reminder');
  try {
    const afterwards = await TURNS[prompt]();
    fire('Stop', { last_assistant_message: 'All done.' });
    await afterwards?.();
  } catch (error) {
    fire(error instanceof Interrupted ? 'Interrupt' : 'StopFailure');
  }
  endReminder();
}

fire('SessionStart');
console.log(`${resumed ? 'Resumed' : 'Began'} ${session}`);
await converse(play);
fire('SessionEnd');
process.exit();
