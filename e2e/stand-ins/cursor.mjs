#!/usr/bin/env node
// Stands in for Cursor's command line, from its documentation and what other integrations report of it.
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { parseArgs } from 'node:util';
import { confirm, converse, Interrupted, readJson, runHook, work } from './terminal.mjs';

const VERSION = '2026.11.04-5c1f0a2';
const EVENTS = `sessionStart sessionEnd beforeSubmitPrompt preToolUse postToolUse postToolUseFailure stop preCompact
  beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit
  afterAgentResponse afterAgentThought subagentStart subagentStop`.split(/\s+/);
const NOT_IN_PRINT_MODE = ['beforeSubmitPrompt', 'afterAgentResponse', 'stop'];
const CLAUDE_NAMES = {
  sessionStart: 'SessionStart',
  sessionEnd: 'SessionEnd',
  beforeSubmitPrompt: 'UserPromptSubmit',
  preToolUse: 'PreToolUse',
  postToolUse: 'PostToolUse',
  stop: 'Stop',
};

const { values: options, positionals } = parseArgs({
  options: { version: { type: 'boolean' }, print: { type: 'boolean', short: 'p' }, resume: { type: 'string' } },
  allowPositionals: true,
});
if (options.version) {
  console.log(VERSION);
  process.exit();
}
if (positionals[0] === 'acp') await import('./cursor-acp.mjs');

/** One unknown event, or one command with a URL, silently disables the whole file. */
function ownHooks() {
  const { version, hooks = {} } = readJson(`${homedir()}/.cursor/hooks.json`) ?? {};
  const isValid = ([event, entries]) =>
    EVENTS.includes(event) && entries.every(({ command }) => typeof command === 'string' && !command.includes('://'));
  return version === 1 && Object.entries(hooks).every(isValid) ? hooks : {};
}

const own = ownHooks();
const claudes = readJson(`${homedir()}/.claude/settings.json`)?.hooks ?? {};
const showsStatus = readJson(`${homedir()}/.cursor/cli-config.json`)?.display?.showStatusIndicators === true;
const conversation_id = options.resume ?? randomUUID();
let generation_id = conversation_id;

function fire(event, fields = {}) {
  if (options.print && NOT_IN_PRINT_MODE.includes(event)) return;
  const common = { conversation_id, generation_id, model: 'auto', cursor_version: VERSION, transcript_path: null };
  const payload = { hook_event_name: event, ...common, workspace_roots: [process.cwd()], user_email: 'me@example.com' };
  const borrowed = (claudes[CLAUDE_NAMES[event]] ?? []).flatMap(({ hooks }) => hooks);
  for (const { command } of [...borrowed, ...(own[event] ?? [])]) runHook(command, { ...payload, ...fields });
}

function title(status) {
  if (!options.print) process.stdout.write(`\x1b]0;Fix the build${showsStatus && status ? ` - ${status}` : ''}\x07`);
}

async function shell(command, { asks }) {
  const call = { tool_name: 'Shell', tool_input: { command }, tool_use_id: randomUUID(), cwd: process.cwd() };
  fire('preToolUse', call);
  fire('beforeShellExecution', { command, cwd: process.cwd() });
  if (asks) title('🔐 Waiting for confirmation');
  if (asks && !(await confirm('Waiting for approval...'))) {
    fire('postToolUseFailure', call);
    throw new Interrupted();
  }
  title('⌨ Running shell command');
  await work('Running the command');
  fire('afterShellExecution', { command });
  fire('postToolUse', call);
  title('⏳ Working');
}

const TURNS = {
  work: () => shell('npm test', { asks: false }),
  approve: () => shell('rm -r build', { asks: true }),
  fail: () => Promise.reject(new Error('Connection failed')),
  async question() {
    title('❓ Waiting for you');
    await confirm('Which colour?');
    title('⏳ Working');
  },
};

async function play(prompt) {
  generation_id = randomUUID();
  fire('beforeSubmitPrompt', { prompt });
  title('⏳ Working');
  const status = await TURNS[prompt]().then(
    () => 'completed',
    (error) => (error instanceof Interrupted ? 'aborted' : 'error'),
  );
  fire('stop', { status, loop_count: 0 });
  title(null);
  if (status === 'completed') fire('afterAgentResponse', { text: 'All done.' });
}

fire('sessionStart', { session_id: conversation_id, is_background_agent: false });
if (options.print) {
  await play(positionals[0]);
} else {
  console.log(`${options.resume ? 'Resumed' : 'Began'} ${conversation_id}`);
  await converse(play);
  fire('sessionEnd');
}
process.exit();
