// Each real agent's context fill, tokens and cost are exactly what its mock model has reported.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from './harness';
import { Claude, Codex, Copilot, Gemini, Kilo, OldClaude, OpenCode, Pi, test } from './harness/agents';

test.describe.configure({ mode: 'parallel' });

/** Only the main conversation has this word, so a request without it is a subagent's. */
const MAIN_WORD = 'heron';
/** Dollars for a million tokens, for the agents that take prices from their configuration. */
const PRICES = { input: 1, cached: 0.5, output: 10 };
const WINDOW = 100_000;

const using = (...call) => `mock:tools ${JSON.stringify([call])}`;
const SUBTASK = 'mock:plain Found it.';

function changeJson(codemux, name, change) {
  const content = JSON.parse(readFileSync(path.join(codemux.home, name), 'utf8'));
  change(content);
  codemux.write(name, JSON.stringify(content));
}

const OPENCODE = {
  configure: ({ codemux, kind }) =>
    changeJson(codemux, `.config/${kind}/${kind}.json`, ({ provider }) => {
      const cost = { input: PRICES.input, cache_read: PRICES.cached, output: PRICES.output };
      provider.mock.models['mock-model'] = { limit: { context: WINDOW, output: 1000 }, cost };
    }),
  ...{ subagent: `mock:agent ${SUBTASK}`, compact: '/compact', clear: '/new' },
  terminal: { counts: ['main', 'compaction'], window: WINDOW, isPriced: true },
  chat: { counts: ['main', 'compaction'], window: WINDOW, isPriced: true },
};

const CLAUDE = {
  ...{ subagent: `mock:agent ${SUBTASK}`, compact: '/compact', clear: '/clear' },
  terminal: { counts: ['main'] },
  chat: {
    counts: ['main', 'subagent', 'compaction'],
    window: expect.any(Number),
    cost: expect.any(Number),
    estimatesAfterCompaction: true,
  },
};

/** `counts` lists the kinds of request that the agent includes in its totals. */
const CASES = new Map([
  [Claude, CLAUDE],
  [OldClaude, CLAUDE],
  [
    Codex,
    {
      ...{ subagent: using('spawn_agent', { message: SUBTASK }), compact: '/compact', clear: '/new' },
      estimatesAfterCompaction: true,
      terminal: { counts: ['main', 'compaction'], window: 258_400 },
      chat: { counts: ['main', 'compaction'], window: 258_400 },
    },
  ],
  [
    Gemini,
    {
      subagent: using('invoke_agent', { agent_name: 'generalist', prompt: SUBTASK }),
      ...{ compact: '/compress', clear: '/clear' },
      terminal: { counts: ['main'] },
      chat: { counts: ['main'], window: 1_048_576, compact: null, mode: 'yolo' },
    },
  ],
  [OpenCode, OPENCODE],
  [Kilo, OPENCODE],
  [
    Pi,
    {
      configure({ codemux }) {
        const cost = { input: PRICES.input, cacheRead: PRICES.cached, cacheWrite: 0, output: PRICES.output };
        changeJson(codemux, '.pi/agent/models.json', ({ providers }) => {
          providers.mock.models = [{ id: 'mock-model', contextWindow: WINDOW, cost }];
        });
        changeJson(codemux, '.pi/agent/settings.json', (settings) => {
          settings.compaction = { keepRecentTokens: 1 };
        });
      },
      ...{ compact: '/compact', clear: '/new' },
      terminal: { counts: ['main', 'compaction'], window: WINDOW, isPriced: true },
      chat: { counts: ['main', 'compaction'], window: WINDOW, isPriced: true },
    },
  ],
  [
    Copilot,
    {
      subagent: using('task', { description: 'Look', name: 'look', agent_type: 'general-purpose', prompt: SUBTASK }),
      ...{ compact: '/compact', clear: '/clear' },
      // Until it says this, a prompt is lost or goes to the old session.
      cleared: 'MCP Servers reloaded',
      estimatesAfterCompaction: true,
      terminal: { counts: ['main', 'subagent'], window: 128_000 },
      chat: { counts: ['main', 'subagent'], window: 128_000 },
    },
  ],
]);

/** Gives every request other token counts, and works out from them what a pane should show. */
class Requests {
  served = [];
  isCompacting = false;
  serial = 0;

  constructor(agent, expected) {
    this.agent = agent;
    this.expected = expected;
    agent.model.tokensFor = (request) => {
      const number = ++this.serial;
      const tokens = { input: 1000 * number, cached: 100 * number, output: 10 + number };
      this.served.push({ kind: this.kindOf(request), ...tokens });
      return tokens;
    };
  }

  kindOf(request) {
    if (this.isCompacting) return 'compaction';
    if (!request.tools?.length) return 'title';
    return JSON.stringify(request).includes(MAIN_WORD) ? 'main' : 'subagent';
  }

  ofKind(...kinds) {
    return this.served.filter(({ kind }) => kinds.includes(kind));
  }

  usage() {
    const { counts, window, isPriced, cost } = this.expected;
    const sum = (name) => this.ofKind(...counts).reduce((total, request) => total + request[name], 0);
    const [input, cached, output] = ['input', 'cached', 'output'].map(sum);
    const last = this.ofKind('main').at(-1);
    const context = last.input + last.output;
    const dollars = ((input - cached) * PRICES.input + cached * PRICES.cached + output * PRICES.output) / 1e6;
    return {
      context_tokens: context,
      context_window: window,
      context_percent: typeof window === 'number' ? Math.round((100 * context) / window) : window,
      ...{ input_tokens: input, cached_tokens: cached, output_tokens: output },
      cost_usd: isPriced ? expect.closeTo(dollars, 5) : cost,
    };
  }

  /** Both sides are read again at each try, since a subagent's result may start another turn. */
  expectExact(pane, step) {
    const check = async () => expect((await this.agent.entry(pane)).usage, step).toEqual(this.usage());
    return expect(check).toPass({ timeout: 15_000 });
  }

  async turn(pane, step) {
    await this.agent.turn(pane, MAIN_WORD);
    await this.expectExact(pane, step);
  }

  async subagent(pane, prompt) {
    await this.agent.send(pane, prompt);
    await expect.poll(() => this.ofKind('subagent').length).toBeGreaterThan(0);
    await this.agent.codemux.until(pane, 'review');
    await this.expectExact(pane, 'after a subagent');
  }

  /** The old fill must go. Some agents then give an estimate, and the others no fill until their next reply. */
  async compact(pane, begin, givesEstimate) {
    const before = this.usage().context_tokens;
    const fill = async () => (await this.agent.entry(pane)).usage.context_tokens;
    this.isCompacting = true;
    await begin();
    if (givesEstimate) await expect.poll(fill).not.toBe(before);
    else await expect.poll(fill).toBeUndefined();
    await this.agent.codemux.until(pane, ['review', 'idle']);
    this.isCompacting = false;
  }
}

for (const [Agent, { configure, terminal, chat, ...prompts }] of CASES) {
  test(`${Agent.label} in a terminal: exact usage through a subagent, a restart, a compaction, a new session and a resume`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    configure?.(agent);
    const requests = new Requests(agent, terminal);
    await codemux.serve();
    const pane = await agent.start();
    await requests.turn(pane, 'after the first turn');
    if (prompts.subagent) await requests.subagent(pane, prompts.subagent);

    await codemux.cli('quit');
    expect((await codemux.json('status', pane)).usage).toEqual(requests.usage());
    await codemux.serve();
    await requests.expectExact(pane, 'after a restart');

    await requests.compact(pane, () => agent.type(pane, prompts.compact), prompts.estimatesAfterCompaction);
    await requests.turn(pane, 'after a compaction');

    const { key } = await agent.entry(pane);
    await agent.type(pane, prompts.clear);
    if (prompts.cleared) await codemux.expectText(pane, prompts.cleared);
    requests.served = [];
    await agent.type(pane, `mock:plain ${MAIN_WORD}`);
    await expect.poll(async () => (await agent.entry(pane)).key).not.toBe(key);
    await requests.expectExact(pane, 'in a new session');
    await codemux.until(pane, 'review');

    await agent.reboot();
    await agent.resume(pane);
    await requests.turn(pane, 'in a resumed session');
  });

  if (!chat) continue;
  test(`${Agent.label} in a chat: exact usage through a subagent, a restart and the agent's death`, async ({
    install,
    codemux,
  }) => {
    const agent = await install(Agent);
    configure?.(agent);
    const requests = new Requests(agent, chat);
    await codemux.serve();
    const opened = await agent.chat();
    const { pane } = opened;
    if (chat.mode) await opened.call('configure', { mode: chat.mode });
    await requests.turn(pane, 'after the first turn');
    if (prompts.subagent) await requests.subagent(pane, prompts.subagent);
    if (chat.compact !== null)
      await requests.compact(
        pane,
        () => opened.turn(prompts.compact),
        chat.estimatesAfterCompaction ?? prompts.estimatesAfterCompaction,
      );
    await requests.turn(pane, 'before a restart');

    await codemux.cli('quit', '--terminals');
    await codemux.serve();
    await requests.expectExact(pane, 'after a restart');
    await requests.turn(pane, 'in the resumed session');

    process.kill(-(await opened.pid()), 'SIGKILL');
    await expect.poll(() => opened.pid()).toBeNull();
    await requests.turn(pane, 'after the agent was killed');
  });
}
