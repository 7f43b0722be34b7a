// Real agents at an approval, while the app quits, is killed or freezes.
import { existsSync } from 'node:fs';
import { expect } from './harness';
import { AGENTS, test } from './harness/agents';
import { OFTEN } from './harness/agents/agent';
import { AlertLog, expectOnScreen, outages, pressInTerminal } from './harness/outages';

test.describe.configure({ mode: 'parallel' });

const OUTAGES = outages(15_000);
/** Each agent's own dialog while Codemux asks. `unanswerable`: Codemux only shows the dialog's text. */
const DIALOGS = {
  claude: 'visible',
  opencode: 'visible',
  kilo: 'visible',
  codex: 'hidden',
  qwen: 'hidden',
  gemini: 'unanswerable',
};

/** One agent in one pane, and the cases that it goes through. Each case has it ask to make a file of its own. */
class Approvals {
  constructor(codemux, agent, { pane_id, terminal_id }) {
    Object.assign(this, { codemux, agent, pane: pane_id, terminalId: terminal_id });
    this.dialog = DIALOGS[agent.kind];
    this.alerts = new AlertLog(codemux);
  }

  made = (file) => existsSync(this.agent.inProject(file));
  expectHooks = (count) => expect.poll(() => this.agent.waitingHooks(), OFTEN).toHaveLength(count);
  expectDialog = () => expectOnScreen(this.codemux, this.terminalId, this.agent.screens.dialog);

  /** Returns the request's question, if it gets one. */
  async request(command) {
    await this.agent.send(this.pane, this.agent.guarded(command));
    await this.agent.expectShown(this.pane, 'permission', command);
    await this.alerts.expectNext('Needs you');
    return this.dialog === 'unanswerable' ? null : this.agent.question(command);
  }

  async expectFinished() {
    await this.codemux.until(this.pane, 'review');
    await this.alerts.expectNext('Finished');
  }

  /** Checks that nothing was allowed by itself, and then allows it: from Codemux wherever that can be done. */
  async allow(file) {
    const { codemux, agent, pane } = this;
    expect(this.made(file)).toBe(false);
    if (this.dialog === 'visible') {
      await codemux.cli('answer', (await agent.question(file)).id, 'allow');
      const items = (await codemux.call('inbox.list')).filter(({ text }) => text.includes(file));
      expect(items).toMatchObject([{ state: 'answered' }]);
    } else {
      await expect.poll(() => codemux.call('question.list'), OFTEN).toEqual([]);
      await agent.approve(pane);
    }
    await this.expectFinished();
    expect(this.made(file)).toBe(true);
  }

  async waitsThrough(outage, file) {
    const { codemux, agent, pane } = this;
    const question = await this.request(`touch ${file}`);
    const since = await codemux.since(pane);
    await outage(codemux, async () => {
      const leftAt = Date.now();
      await this.expectDialog();
      expect(Date.now() - leftAt).toBeLessThan(10_000);
    });
    await this.alerts.attach();
    await agent.expectShown(pane, 'permission', file);
    expect(await codemux.since(pane)).toBe(since);
    if (this.dialog === 'visible') expect(await codemux.call('question.list')).toEqual([question]);
    if (this.dialog === 'hidden')
      expect(await codemux.run(['answer', question.id, 'allow'])).toMatchObject({ code: 1 });
    await this.allow(file);
  }

  async arrivesDuring(outage, file) {
    const { codemux, agent, pane } = this;
    const reply = agent.model.hold();
    await agent.send(pane, agent.guarded(`touch ${file}`));
    await codemux.until(pane, 'working');
    await outage(codemux, async () => {
      reply();
      await this.expectDialog();
      await this.expectHooks(this.dialog === 'visible' ? 1 : 0);
    });
    await agent.expectShown(pane, 'permission', file);
    await this.alerts.expectNext('Needs you');
    await this.allow(file);
  }

  /** The approved command runs on, so no hook tells that the request is over. */
  async isAnsweredInTerminalDuring(outage) {
    const { codemux, agent, pane } = this;
    await this.request('bash job.sh');
    await outage(codemux, async () => {
      await this.expectDialog();
      await expect(async () => {
        await pressInTerminal(codemux, this.terminalId, agent.keys.approve);
        await expect.poll(() => this.made('job.pid'), { ...OFTEN, timeout: 3000 }).toBe(true);
      }).toPass();
      await this.expectHooks(0);
    });
    await this.alerts.attach();
    await codemux.until(pane, 'working');
    expect(await codemux.call('inbox.list', { unresolved: true })).toEqual([]);
    agent.releaseJob();
    await this.expectFinished();
  }
}

for (const Agent of AGENTS.filter(({ kind }) => kind in DIALOGS)) {
  test(`${Agent.label}: an approval outlasts a quit, a kill and a freeze`, async ({ codemux, install }) => {
    test.setTimeout(360_000);
    const agent = await install(Agent);
    if (DIALOGS[agent.kind] !== 'unanswerable') await agent.turnAnsweringOn();
    await codemux.serve();
    const approvals = new Approvals(codemux, agent, await codemux.pane(await agent.start()));
    await approvals.alerts.attach();
    for (const [name, outage] of Object.entries(OUTAGES)) {
      await test.step(`it waits through a ${name}`, () => approvals.waitsThrough(outage, `before-${name}`));
      await test.step(`it arrives during a ${name}`, () => approvals.arrivesDuring(outage, `during-${name}`));
    }
    await test.step('it is answered in the terminal', () => approvals.isAnsweredInTerminalDuring(OUTAGES.kill));
  });
}
