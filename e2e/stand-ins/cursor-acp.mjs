// Stands in for `agent acp`, from Cursor's documentation. Each script says the reply that it got.
import { writeFileSync } from 'node:fs';
import { failure, permission, request, say, send, serve, tool } from './acp.mjs';

const OPTIONS = [
  { optionId: 'allow-once', kind: 'allow_once', name: 'Allow once' },
  { optionId: 'allow-always', kind: 'allow_always', name: 'Allow always' },
  { optionId: 'reject-once', kind: 'reject_once', name: 'Reject' },
];
const optionsOf = (...labels) => labels.map((label) => ({ id: label.toLowerCase(), label }));
const todo = (id, content, status) => ({ id, content, status });
const toolCallId = 'call-0';

async function report(method, params) {
  const { result, error } = await request(method, { toolCallId, ...params });
  say(JSON.stringify(result?.outcome ?? error.code));
}

const scripts = {
  say: (text) => say(text),
  async permission(command) {
    const call = tool({ kind: 'execute', title: `\`${command}\``, rawInput: { command }, status: 'pending' });
    const picked = await permission(call, OPTIONS);
    call({ status: 'completed' });
    say(`${picked}`);
  },
  ask: () =>
    report('cursor/ask_question', {
      questions: [
        { id: 'colour', prompt: 'Which colour?', options: optionsOf('Red', 'Blue') },
        { id: 'sizes', prompt: 'Which sizes?', options: optionsOf('S', 'M', 'L'), allowMultiple: true },
      ],
    }),
  plan: () =>
    report('cursor/create_plan', {
      name: 'Tidy up',
      plan: '1. Read\n2. Write',
      todos: [todo('1', 'Read', 'pending'), todo('2', 'Write', 'pending')],
    }),
  async todos() {
    const params = { toolCallId, todos: [todo('1', 'Read', 'completed')], merge: true };
    send({ method: 'cursor/update_todos', params });
    await request('cursor/update_todos', { ...params, todos: [todo('2', 'Write', 'in_progress')] });
  },
  task: () => report('cursor/task', { description: 'Look around', prompt: 'Look', subagentType: 'explore' }),
};

await serve({
  scripts,
  capabilities: { loadSession: true },
  authMethods: [{ id: 'cursor_login', name: 'Cursor Login' }],
  offer: () => ({
    modes: { currentModeId: 'agent', availableModes: ['agent', 'plan', 'ask'].map((id) => ({ id, name: id })) },
  }),
  methods: {
    'session/set_mode': () => ({}),
    // Signed out, the real one is reported to open a browser and never answer, or to fail if it cannot open one.
    authenticate() {
      if (process.env.NO_OPEN_BROWSER) throw failure(-32602, 'Failed to open browser for login.');
      return new Promise(() => writeFileSync('browser-opened', ''));
    },
  },
});
