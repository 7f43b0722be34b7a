// One real agent drives another through the command line.
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { AGENTS, Claude, Codex, IN_FULL_RUN, test } from './harness/agents';
import { herdrClient } from './harness/socket';

const FOCUS = { in: '\x1b[I', out: '\x1b[O' };
const CHROME = /[─▀▄│┃]|shortcuts|ctrl\+p|128k|sidebar|sandbox|Ask Codex/;

const relay = (command) => `set -e
pane=$(codemux pane new --name helper -- ${command})
codemux send "$pane" 'mock:plain Six times seven is 42.' --wait --timeout 60
codemux read helper --compact --lines 4
`;

for (const [First, details] of [
  [Claude, IN_FULL_RUN],
  [Codex, {}],
]) {
  test(
    `${First.label} starts Claude Code, prompts it, waits and reads its answer`,
    details,
    async ({ codemux, install }) => {
      const helper = await install(Claude);
      const first = First === Claude ? helper : await install(First);
      await codemux.serve();
      codemux.write(first.inProject('relay.sh'), relay(helper.command));
      const pane = await first.start();
      await first.runApproved(pane, 'bash relay.sh >relayed.txt 2>&1');
      await codemux.until(pane, 'review', 90);

      const relayed = readFileSync(first.inProject('relayed.txt'), 'utf8');
      expect(relayed).toMatch(/^w1:p2 +review +claude +helper/);
      expect(relayed).toMatch(/^\S Six times seven is 42\.$/m);
      expect(relayed).not.toMatch(CHROME);
      expect(await codemux.alerts('helper')).toEqual(['finished']);
    },
  );
}

for (const Agent of AGENTS) {
  test(`${Agent.label} takes a prompt unwatched, but not over a draft or in shell mode`, async ({
    codemux,
    install,
  }) => {
    const agent = await install(Agent);
    await codemux.serve();
    const target = await agent.start();
    const herdr = herdrClient(codemux);
    const type = (data) => codemux.call('terminal.input', { pane_id: target, data });
    const { occupant } = await herdr.agent(target);

    await type(FOCUS.out);
    await agent.turn(target, 'Forty-two.');
    expect((await herdr.agent(target)).occupant).toBe(occupant);
    const compact = () => codemux.call('pane.text', { target, lines: 3, compact: true }).then(({ text }) => text);
    await expect.poll(compact).toMatch(/^\W*Forty-two\.$/m);
    expect(await compact()).not.toMatch(CHROME);

    const sendAfterTyping = async (text) => {
      await type(FOCUS.in);
      await agent.press(target, ...text);
      await codemux.expectText(target, text.slice(1));
      await type(FOCUS.out);
      return agent.send(target, 'touch ran');
    };
    await expect(sendAfterTyping('unsaid')).rejects.toThrow('holds a draft ("unsaid")');
    await type(FOCUS.in);
    await agent.press(target, 'C-u');
    await expect.poll(() => codemux.text(target)).not.toContain('unsaid');
    await expect(sendAfterTyping('!whoami')).rejects.toThrow(/shell mode|draft \("!whoami/);
    expect(await codemux.text(target)).not.toContain('touch ran');
  });
}
