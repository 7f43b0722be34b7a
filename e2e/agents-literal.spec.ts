// Text that Codemux quotes, such as a review comment with its code, must not make an agent attach files.
import { expect } from './harness';
import { AGENTS, Codex, test } from './harness/agents';

test.describe.configure({ mode: 'parallel' });

const CONTENT = 'the-content-of-a-file';
const QUOTE = '> +@notes.txt\n@notes.txt, a@b.c, @/notes.txt (@notes.txt) @"notes.txt" 。@notes.txt \\@notes.txt end';
const withoutEscapes = (json) => json.replace(/(\\\\)*@(\\\\)*/g, '@');

for (const Agent of AGENTS) {
  for (const kind of ['terminal', 'chat']) {
    test(`${Agent.label} in a ${kind} gets quoted mentions as text`, async ({ install, codemux }) => {
      const agent = await install(Agent);
      for (const name of ['notes.txt', 'b.c']) codemux.write(agent.inProject(name), CONTENT);
      await codemux.serve();
      const target = kind === 'chat' ? (await agent.chat()).pane : await agent.start();
      const text = `Please look.\n${QUOTE}\nmock:plain Fine.`;
      await codemux.call('pane.send', { target, text, literal: true, wait: true });

      const received = withoutEscapes(JSON.stringify(agent.model.requests));
      expect(received).toContain(withoutEscapes(JSON.stringify(QUOTE).slice(1, -1)));
      // Copilot attaches a file's path, and the others its content.
      for (const attached of [CONTENT, agent.inProject('notes.txt'), agent.inProject('b.c')]) {
        expect(received.includes(attached), `the model got ${attached}`).toBe(false);
      }
    });
  }
}

test('Codex in a terminal loads a skill that the user names, and none that a quote names', async ({
  install,
  codemux,
}) => {
  const agent = await install(Codex);
  codemux.write('.agents/skills/deploy/SKILL.md', `---\nname: deploy\ndescription: Deploys\n---\n${CONTENT}`);
  await codemux.serve();
  const target = await agent.start();
  const loadsSkill = async (line) => {
    await codemux.call('pane.send', { target, text: `Look.\n${line}\nmock:plain Fine.`, literal: true, wait: true });
    return JSON.stringify(agent.model.requests).includes(CONTENT);
  };
  expect(await loadsSkill('> echo $deploy failed')).toBe(false);
  expect(await loadsSkill('Use $deploy now.')).toBe(true);
});
