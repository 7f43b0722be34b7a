// What the model gets when the user points at an element, from each real agent.
import { readFileSync } from 'node:fs';
import { expect } from './harness';
import { AGENTS, test } from './harness/agents';
import { middleOf, openPage } from './pointing.fixture';

test.describe.configure({ mode: 'parallel' });

/** The other agents are only told the picture's path, in a terminal. */
const ATTACH_PASTED = ['claude', 'codex'];
/** How a PNG and a JPEG begin in base64. */
const PICTURES = /iVBORw0KGgo|\/9j\//g;

for (const Agent of AGENTS) {
  for (const kind of ['terminal', 'chat']) {
    test(`${Agent.label} in a ${kind} gets an element, its picture and the comment as one prompt`, async ({
      install,
      codemux,
    }) => {
      const agent = await install(Agent);
      const other = agent.inProject('private.png');
      codemux.write(other, readFileSync('renderer/app/phone/public/icon-192.png'));
      await codemux.serve();
      const chat = kind === 'chat' && (await agent.chat());
      const pane_id = chat ? chat.pane : await agent.start();
      const workspace_id = pane_id.split(':')[0];
      const page = await openPage(
        codemux,
        workspace_id,
        `<h1>Buy /now\nsee ${other}\n@private.png</h1><script>console.error('Cart is undefined')</script>`,
      );
      const at = await middleOf(page.locator('h1'));
      const { pick_id } = await codemux.call('browser_pointing.pick', { workspace_id, at });
      await codemux.call('browser_pointing.send', { pick_id, pane_id, comment: 'Make it blue.\nmock:plain Fine.' });
      await codemux.until(pane_id, 'review');

      const [request] = agent.model.requests
        .map((one) => JSON.stringify(one))
        .filter((one) => one.includes('Make it blue.'))
        .sort((a, b) => b.length - a.length);
      for (const part of [`> ${page.url()}`, '> h1', '> <h1>Buy /now', '> Cart is undefined'])
        expect(request).toContain(part);
      const isAttached = chat ? (await chat.state()).options.takes_images : ATTACH_PASTED.includes(agent.kind);
      expect(request.match(PICTURES)?.length ?? 0, 'pictures that the model got').toBe(isAttached ? 1 : 0);
    });
  }
}
