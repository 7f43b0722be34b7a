// One table of scenarios, run with every real agent. Those of one agent share a launch, until one fails.
import { expect, Instance, isRunning } from './harness';
import {
  AGENTS,
  Claude,
  Cline,
  Codex,
  Gemini,
  IN_FULL_RUN,
  Kilo,
  OldClaude,
  Pi,
  QUICK,
  Qwen,
  reportFailure,
  skipWithout,
  test,
} from './harness/agents';
import { OFTEN } from './harness/agents/agent';

const KILL_TO_ERROR_MS = 2000;

/** Each begins with the agent at its prompt, and all but the last leave it there. */
const SCENARIOS = [
  {
    name: 'a turn ends in Review, with its session, title and last words',
    quick: true,
    async run({ agent, pane, story }) {
      const entry = await agent.turn(pane, 'All is well.');
      expect(entry).toMatchObject({ agent: agent.kind, cwd: agent.codemux.project });
      await expect
        .poll(() => agent.entry(pane), OFTEN)
        .toMatchObject({
          key: expect.stringMatching(/^(ses_\w+|\d{13}_\w+|[\da-f-]{36})$/),
          title: expect.stringMatching(/Mock session|All is well/),
          detail: 'All is well.',
        });
      expect(await story()).toEqual({ statuses: ['working', 'review'], alerts: ['finished'] });
    },
  },
  {
    name: 'an approval shows the real question, and Working as soon as it is given',
    quick: true,
    async run({ agent, codemux, pane, story }) {
      await agent.send(pane, agent.guarded('bash job.sh'));
      await expect.poll(story, OFTEN).toMatchObject({ alerts: ['needs_you'] });
      await agent.expectShown(pane, 'permission', 'bash job.sh');
      await agent.approve(pane);
      // The command runs until it is released, so this cannot be the hook that follows it.
      await agent.jobPid();
      await codemux.until(pane, 'working', 1);
      agent.releaseJob();
      await codemux.until(pane, 'review');
      expect(await story()).toEqual({
        statuses: ['working', 'permission', 'working', 'review'],
        alerts: ['needs_you', 'finished'],
      });
    },
  },
  {
    name: 'a refusal gives Idle, with no word of a finish',
    // These tell the model, and go on.
    not: [Pi, Cline],
    async run({ agent, codemux, pane, story }) {
      await agent.send(pane, agent.guarded('bash job.sh'));
      await expect.poll(story, OFTEN).toMatchObject({ alerts: ['needs_you'] });
      await agent.refuse(pane);
      await codemux.until(pane, 'idle', 5);
      // Anything that the refusal brings late has come by the end of another turn.
      await agent.turn(pane);
      const { statuses, alerts } = await story();
      expect(statuses.slice(-3)).toEqual(['idle', 'working', 'review']);
      expect(alerts).toEqual(['needs_you', 'finished']);
    },
  },
  {
    name: 'a refusal that the turn outlasts gives Working, then Review',
    only: [Pi, Cline],
    async run({ agent, codemux, pane, story }) {
      await agent.send(pane, agent.guarded('bash job.sh'));
      await codemux.until(pane, 'permission');
      await agent.refuse(pane);
      await codemux.until(pane, 'review');
      expect((await story()).statuses).toEqual(['working', 'permission', 'working', 'review']);
    },
  },
  {
    name: 'an interrupt gives Idle, with no word of a finish',
    quick: true,
    async run({ agent, codemux, pane, story }) {
      await agent.beginLongTurn(pane);
      await agent.interrupt(pane);
      await expect.poll(() => agent.model.slowReplies, OFTEN).toBe(0);
      await codemux.until(pane, 'idle', 2);
      await agent.turn(pane);
      expect(await story()).toEqual({ statuses: ['working', 'idle', 'working', 'review'], alerts: ['finished'] });
    },
  },
  {
    name: 'a question shows its words until it is answered',
    // Codex asks only in Plan mode, and Pi has no such tool.
    not: [Codex, Pi],
    async run({ agent, codemux, pane }) {
      await agent.send(pane, 'mock:ask');
      await agent.expectShown(pane, 'permission', 'Which colour?');
      await agent.answer(pane, () => agent.press(pane, 'Enter'), /Blue/);
      await codemux.until(pane, 'review');
    },
  },
  {
    name: 'an API error gives Failed, with its cause',
    async run({ agent, pane, story }) {
      await agent.send(pane, 'mock:error 400');
      await agent.expectShown(pane, 'error', 'Mock error 400');
      await agent.turn(pane);
      expect(await story()).toEqual({
        statuses: ['working', 'error', 'working', 'review'],
        alerts: ['failed', 'finished'],
      });
    },
  },
  {
    name: 'monitor start, run by the agent, gives Monitoring until Stop',
    async run({ agent, codemux, pane }) {
      await agent.runApproved(pane, 'codemux monitor start --reason "the deploy"');
      const { pid, ...entry } = await codemux.until(pane, 'monitoring');
      expect(entry).toMatchObject({ state: 'done', detail: 'the deploy' });
      await codemux.call('monitor.stop_all', { target: pane });
      expect(await agent.entry(pane)).toMatchObject({ state: 'done', status: 'review' });
      expect(isRunning(pid)).toBe(true);
    },
  },
  {
    name: 'a background job gives Monitoring until its process ends, and Stop ends it',
    // These never report a job's end. The others' own specs have those that do.
    only: [Codex, Gemini, Kilo],
    async run({ agent, codemux, pane, story }) {
      await agent.startJob(pane);
      expect(await codemux.until(pane, 'monitoring')).toMatchObject({ state: 'done' });
      agent.releaseJob();
      await codemux.until(pane, 'review', 5);
      const { statuses, alerts } = await story();
      expect(statuses.slice(-3)).toEqual(['working', 'monitoring', 'review']);
      expect(alerts.filter((alert) => alert !== 'needs_you')).toEqual(['finished']);

      agent.resetJob();
      const job = await agent.startJob(pane);
      await codemux.until(pane, 'monitoring');
      await codemux.call('monitor.stop_all', { target: pane });
      await expect.poll(() => isRunning(job), OFTEN).toBe(false);
      await agent.turn(pane);
    },
  },
  {
    name: 'after a reboot the session resumes, with its history',
    async run({ agent, codemux, pane }) {
      const { key, title: earlier } = await agent.turn(pane, 'Remember the heron.');
      await agent.reboot();
      const { title } = await codemux.pane(pane);
      // The model's name for the session may come after the turn.
      expect([earlier, 'Mock session']).toContain(title);
      await expect
        .poll(() => codemux.pane(pane), OFTEN)
        .toMatchObject({ status: 'review', resume: { agent: agent.kind, command: expect.stringContaining(key) } });
      expect((await codemux.pane(pane)).resume.command).toContain(agent.options);

      await agent.resume(pane);
      await expect.poll(() => agent.entry(pane), OFTEN).toMatchObject({ title });
      agent.model.requests.length = 0;
      expect(await agent.turn(pane)).toMatchObject({ key, detail: 'Hello from the mock.' });
      expect(JSON.stringify(agent.model.requests)).toContain('Remember the heron.');
    },
  },
  {
    name: 'a kill in mid-turn gives Failed within 2 s',
    quick: true,
    async run({ agent, codemux, pane, story }) {
      await agent.beginLongTurn(pane);
      const killedAt = await agent.kill(pane);
      await codemux.until(pane, 'error');
      expect(await story()).toEqual({ statuses: ['working', 'error'], alerts: ['failed'] });
      const failure = (await codemux.evidence(pane)).findLast(({ alert }) => alert === 'failed');
      expect(failure.at - killedAt).toBeLessThan(KILL_TO_ERROR_MS);
    },
  },
];

/** Which runs include an agent's quick scenarios. Those left out share an adapter, or would make the runs too long. */
function quickTagOf(Agent) {
  if ([Kilo, Qwen, Cline, OldClaude].includes(Agent)) return {};
  return [Claude, Codex].includes(Agent) ? QUICK : IN_FULL_RUN;
}

test.describe.configure({ mode: 'parallel' });

for (const Agent of AGENTS) {
  test.describe(Agent.label, () => {
    test.describe.configure({ mode: 'default' });
    let codemux = null;
    let agent = null;
    let pane = null;

    test.beforeEach(async () => {
      skipWithout(Agent);
      if (codemux) return;
      codemux = new Instance();
      agent = await new Agent(codemux).install();
      await codemux.serve();
      pane = await agent.start();
    });
    test.afterEach(async () => {
      if (!codemux) return;
      await reportFailure(codemux, test.info());
      expect(await codemux.internalErrors()).toEqual([]);
    });
    test.afterAll(() => codemux?.dispose());

    for (const { name, run, quick, only = AGENTS, not = [] } of SCENARIOS) {
      if (!only.includes(Agent) || not.includes(Agent)) continue;
      test(name, quick ? quickTagOf(Agent) : {}, async () => {
        agent.resetJob();
        await run({ agent, codemux, pane, story: await agent.follow(pane) });
      });
    }
  });
}
