// Real agents, answered from the sidebar.
import { existsSync } from 'node:fs';
import { Claude, Codex, OpenCode, QUICK, test } from './harness/agents';
import { answerWith, buttonIn, eventually, expect, expectAccessible, paneIn, press } from './questions.fixture';

for (const Agent of [Claude, OpenCode, Codex]) {
  test(
    `${Agent.label}: answering is turned on at the first run, Allow runs the command and Deny does not`,
    Agent === Claude ? QUICK : {},
    async ({ codemux, install, window }) => {
      test.setTimeout(240_000);
      const agent = await install(Agent);
      const page = await window.open();
      const hidesDialog = Agent === Codex;
      const isOn = async () =>
        (await codemux.call('integration.report')).agents.find((one) => one.agent === agent.kind).answering.on;

      const offer = page.getByRole('group', { name: /^Answer/ });
      await expect(offer.getByRole('checkbox')).toBeChecked({ checked: !hidesDialog });
      if (hidesDialog) await expect(offer).toContainText('dialog is hidden');
      await offer.getByRole('checkbox').check();
      await page.getByRole('combobox', { name: 'Folder' }).fill(codemux.project);
      await page.getByRole('checkbox', { name: 'Shell only' }).check();
      expect(await isOn()).toBe(false);
      await buttonIn(page, 'Open shell').click();
      await expect(page.getByTestId('card')).toBeVisible();
      expect(await isOn()).toBe(true);

      const pane = await agent.start();
      async function request(command) {
        await agent.send(pane, agent.guarded(command));
        const row = page.locator(`[data-question="${(await agent.question(command, { timeout: 40_000 })).id}"]`);
        await expect(row.locator('code')).toHaveText(command);
        return row;
      }
      const turnEnds = () => eventually(async () => (await agent.entry(pane)).status).toMatch(/idle|review/);

      await answerWith(buttonIn(await request('touch allowed'), 'Allow'));
      await turnEnds();
      expect(existsSync(agent.inProject('allowed'))).toBe(true);
      await answerWith(buttonIn(await request('touch denied'), 'Deny'));
      await turnEnds();
      expect(existsSync(agent.inProject('denied'))).toBe(false);

      if (hidesDialog) {
        await expect(buttonIn(await request('touch released'), 'Answer in terminal')).toBeVisible();
        await codemux.call('pane.activate', { target: pane });
        await expectAccessible(page, '[data-testid="question-bar"]');
        await buttonIn(paneIn(page, pane), 'Answer in terminal').click();
        await agent.approve(pane);
        await eventually(() => existsSync(agent.inProject('released'))).toBe(true);
      }

      await press(page, 'integrations.open');
      await page.getByRole('switch', { name: /^Answer from Codemux/, checked: true }).click();
      await eventually(isOn).toBe(false);
    },
  );
}
