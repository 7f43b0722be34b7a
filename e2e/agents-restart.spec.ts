// What real agents do while the app is closed, killed or frozen is not missed. Those of one agent share a launch.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, Instance, isRunning } from './harness';
import { AGENTS, Gemini, OldClaude, OpenCode, reportFailure, skipWithout, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';
import { AlertLog, expectOnScreen, outages } from './harness/outages';

const OUTAGES = outages(15_000);
const SEED = Number(process.env.FUZZ_SEED ?? 15);
const KINDS = ['claude', 'codex', 'gemini', 'opencode'];

/** Each begins with the agent at its prompt, and leaves it there. `away` takes the app away while its argument runs. */
const CASES = {
  async 'a turn that fails just after Enter reads Failed'({ agent, pane, away, alerts, onScreen, errorStatus }) {
    const release = agent.model.hold();
    await agent.send(pane, `mock:error ${errorStatus}`);
    await away(async () => {
      release();
      await onScreen(`Mock error ${errorStatus}`);
    });
    await agent.expectShown(pane, 'error', `Mock error ${errorStatus}`);
    await alerts.expectNext('Failed');
  },

  async 'an approval comes with its text, the elapsed time goes on, and the turn ends'(context) {
    const { agent, codemux, pane, away, alerts, onScreen } = context;
    const release = agent.model.hold();
    const command = `bash job.sh ${context.outage}`;
    await agent.send(pane, agent.guarded(command));
    await away(async () => {
      release();
      await onScreen(agent.screens.dialog);
    });
    await agent.expectShown(pane, 'permission', command);
    await alerts.expectNext('Needs you');
    expect(existsSync(agent.inProject('job.pid'))).toBe(false);

    await agent.approve(pane);
    await agent.jobPid();
    await codemux.until(pane, 'working');
    const { since } = await context.status();
    if (context.outage !== 'freeze') await away(async () => {});
    expect(await context.status()).toMatchObject({ status: 'working', since });
    await away(async () => {
      agent.releaseJob();
      await onScreen(new RegExp(`${command}[^]*Done\\.`));
    });
    await agent.expectShown(pane, 'review', 'Done.');
    await alerts.expectNext('Finished');
  },

  async 'a background job comes back with its time, and Stop ends it'(context) {
    const { agent, codemux, pane, away, alerts } = context;
    // OpenCode 1 has no background commands.
    if (agent.constructor === OpenCode) return;
    const job = await agent.startJob(pane);
    await codemux.until(pane, 'monitoring');
    await expect.poll(() => alerts.headlines, OFTEN).toContain('Finished');
    alerts.headlines = [];
    const before = (await context.status()).monitoring;
    await away(async () => {});
    expect(await agent.entry(pane)).toMatchObject({ status: 'monitoring', state: 'done', unseen: true });
    expect((await context.status()).monitoring).toEqual(before);
    await codemux.call('monitor.stop_all', { target: pane });
    await expect.poll(() => isRunning(job), OFTEN).toBe(false);
    // Claude Code takes a turn about the job's end, which is over by the end of the next.
    await expect(() => agent.turn(pane)).toPass();
    await alerts.expectNext('Finished');
  },
};

/** Runs a turn of each kind, and gives how each ended. `disturb` is called after each of the user's actions. */
async function runTurns({ agent, codemux, pane, alerts }, disturb) {
  const outcomes = [];
  async function settle(status, headline, words) {
    await disturb();
    await agent.expectShown(pane, status, words);
    await expect.poll(() => alerts.headlines, OFTEN).toContain(headline);
    const { detail } = await agent.entry(pane);
    outcomes.push({ status, detail, alerts: alerts.headlines.splice(0) });
  }
  await agent.send(pane, 'mock:plain One two three four.');
  await settle('review', 'Finished', 'four');

  agent.resetJob();
  agent.releaseJob();
  await agent.send(pane, agent.guarded('bash job.sh'));
  await settle('permission', 'Needs you', 'bash job.sh');
  await disturb();
  expect([(await agent.entry(pane)).status, existsSync(agent.inProject('job.pid'))]).toEqual(['permission', false]);
  await agent.approve(pane);
  await settle('review', 'Finished', 'Done.');

  await agent.send(pane, 'mock:error 400');
  await settle('error', 'Failed', 'Mock error 400');
  await codemux.call('status.seen', { target: pane });
  return outcomes;
}

test.describe.configure({ mode: 'parallel' });

for (const Agent of AGENTS.filter((one) => KINDS.includes(one.kind) && one !== OldClaude)) {
  test.describe(Agent.label, () => {
    test.describe.configure({ mode: 'default', timeout: 240_000 });
    let context = null;

    test.beforeEach(async () => {
      skipWithout(Agent);
      if (context) return;
      const codemux = new Instance();
      const agent = await new Agent(codemux).install();
      context = { codemux, agent, alerts: new AlertLog(codemux) };
      await codemux.serve();
      await context.alerts.attach();
      context.pane = await agent.start();
    });
    test.afterEach(async () => {
      if (!context) return;
      await reportFailure(context.codemux, test.info());
      expect(await context.codemux.internalErrors()).toEqual([]);
    });
    test.afterAll(() => context?.codemux.dispose());

    for (const [index, [outage, run]] of Object.entries(OUTAGES).entries()) {
      test(`nothing is missed during a ${outage}`, async () => {
        const { codemux, agent, pane, alerts } = context;
        const { terminal_id } = await codemux.pane(pane);
        const helpers = {
          outage,
          away: (meanwhile) => run(codemux, meanwhile).then(() => alerts.attach()),
          onScreen: (pattern) => expectOnScreen(codemux, terminal_id, pattern),
          status: async () => (await codemux.call('window.attach')).panes.find(({ id }) => id === pane).status,
          // Each error has its own text, to tell it from the earlier ones on the screen. No agent retries these.
          errorStatus: [400, 410, 422][index],
        };
        for (const [name, check] of Object.entries(CASES)) {
          agent.resetJob();
          await test.step(name, () => check({ ...context, ...helpers }));
        }
      });
    }

    test(`kills at random moments change no status, last words or alert (seed ${SEED})`, async () => {
      const { codemux, alerts } = context;
      const undisturbed = await runTurns(context, async () => {});
      const moments = fc.tuple(fc.integer({ min: 0, max: 1500 }), fc.integer({ min: 0, max: 1000 }));
      const kills = fc.sample(moments, { numRuns: 10, seed: SEED, unbiased: true });
      async function killOnce() {
        const [afterMs, awayMs] = kills.shift();
        await sleep(afterMs);
        await OUTAGES.kill(codemux, () => sleep(awayMs));
        await alerts.attach();
      }
      while (kills.length > 0) expect(await runTurns(context, killOnce)).toEqual(undisturbed);
    });
  });
}

test('Gemini without its status in the title: an interrupt or a refusal gives Idle', async ({ codemux, install }) => {
  const agent = await install(Gemini);
  const settings = `${codemux.home}/.gemini/settings.json`;
  codemux.write(settings, readFileSync(settings, 'utf8').replace('{', '{ "ui": { "dynamicWindowTitle": false },'));
  await codemux.serve();
  const pane = await agent.start();
  const story = await agent.follow(pane);
  await agent.beginLongTurn(pane);
  await agent.interrupt(pane);
  await codemux.until(pane, 'idle', 5);

  await agent.send(pane, agent.guarded('bash job.sh'));
  await agent.expectShown(pane, 'permission', 'bash job.sh');
  await agent.refuse(pane);
  await codemux.until(pane, 'idle', 5);
  await agent.turn(pane);
  expect((await story()).alerts).toEqual(['needs_you', 'finished']);
  expect((await codemux.evidence(pane)).filter(({ what }) => what.includes('title'))).toEqual([]);
});
