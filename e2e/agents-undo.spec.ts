// Real agents are told, once, what the user undid.
import { existsSync } from 'node:fs';
import { UNDO_NOTE_START } from '../protocol/undo-wording';
import { expect } from './harness';
import { test as base, Claude, Codex } from './harness/agents';
import { tmuxOf } from './harness/multiplexers';
import { freePort, pairPhone, withPhone } from './harness/remote';
import { prepareProject, turnsEnded } from './undo.fixture';

const test = withPhone(base);
test.describe.configure({ mode: 'parallel' });

const SECRET = 'the-content-of-a-mentioned-file';
/** Claude Code would attach secret.txt for this name. */
const NAME = 'see @secret.txt now';

/** Has the agent create a file, and gives a count of the notes in the conversation that the model last got. */
async function afterOneTurn(codemux, agent, kind) {
  const project = prepareProject(codemux);
  project.write('secret.txt', SECRET);
  const script = codemux.write('make.sh', `echo new > '${NAME}'\n`);
  await codemux.serve();
  const pane = kind === 'chat' ? (await agent.chat()).pane : await agent.start();
  await agent.send(pane, agent.guarded(`sh ${script}`));
  if (kind === 'chat') await codemux.cli('answer', (await agent.question('make.sh')).id, 'allow');
  else await agent.approve(pane);
  await turnsEnded(codemux, pane, 1);
  const notesIn = (request) => JSON.stringify(request).split(UNDO_NOTE_START).length - 1;
  return { project, pane, notes: () => Math.max(...agent.model.requests.map(notesIn)) };
}

for (const [Agent, kind] of [
  [Claude, 'terminal'],
  [Claude, 'chat'],
  [Codex, 'terminal'],
]) {
  test(`${Agent.label} in a ${kind} is told once what was undone`, async ({ codemux, install }) => {
    const agent = await install(Agent);
    const { project, pane, notes } = await afterOneTurn(codemux, agent, kind);
    const send = async (...options) => {
      const { code, stderr } = await codemux.run(['send', pane, 'mock:plain Fine.', '--wait', ...options]);
      expect(code, stderr).toBe(0);
      return stderr;
    };

    await codemux.cli('undo');
    expect(existsSync(project.at(NAME))).toBe(false);
    await codemux.cli('redo');
    await send();
    await codemux.cli('undo');
    await send('--no-undo-note');
    await send();
    expect(notes()).toBe(0);

    await codemux.cli('redo');
    await codemux.cli('undo');
    expect(await send()).toContain(`"${NAME}"`);
    expect(await send()).toBe('');
    expect(notes()).toBe(1);
    expect(JSON.stringify(agent.model.requests)).toContain('secret.txt now');
    expect(JSON.stringify(agent.model.requests)).not.toContain(SECRET);
  });
}

for (const Agent of [Claude, Codex]) {
  test(`${Agent.label}'s turn is undone whole, though it ended in a hidden window of tmux`, async ({
    codemux,
    install,
  }) => {
    const tmux = tmuxOf(codemux);
    const agent = await install(Agent);
    const { at } = prepareProject(codemux);
    const script = codemux.write('make.sh', 'touch shown; until [ -e ~/go ]; do sleep 0.1; done; touch hidden\n');
    await agent.turnAnsweringOn();
    await codemux.serve();
    const pane = await tmux.session('a');
    await codemux.shell(pane, agent.command);
    // tmux passes on no program-status reports, which Claude's own `ready` waits for.
    if (Agent === Claude) await codemux.expectText(pane, agent.screens.prompt, { timeout: 60_000 });
    else await agent.ready(pane);
    await agent.send(pane, agent.guarded(`sh ${script}`));
    await codemux.cli('answer', (await agent.question('make.sh')).id, 'allow');
    await expect.poll(() => existsSync(at('shown'))).toBe(true);

    await tmux.window(pane, 'a', codemux.project);
    await codemux.until(pane, 'idle');
    codemux.write('go', '');
    await turnsEnded(codemux, pane, 1);
    expect(await codemux.json('turns')).toMatchObject([{ outcome: 'finished', late: false, shared_with: [] }]);
    expect(await codemux.json('undo')).toMatchObject({ files: ['hidden', 'shown'] });
  });
}

test('a slash command leaves the note for the next prompt, which a phone sends', async ({
  codemux,
  install,
  phone,
}) => {
  const claude = await install(Claude);
  const { pane, notes } = await afterOneTurn(codemux, claude, 'terminal');
  await pairPhone(phone, (await codemux.call('remote.pair', { port: await freePort(), access: 'full' })).url);
  await phone.getByTestId('agent').tap();
  await codemux.cli('undo');
  const option = phone.getByRole('checkbox', { name: 'Tell the agent what I undid' });
  await expect(option).toBeChecked();

  expect(await codemux.run(['send', pane, '/clear'])).toMatchObject({ code: 0, stderr: '' });
  await expect.poll(() => codemux.text(pane)).not.toContain('make.sh');
  await phone.getByLabel('Prompt').fill('mock:plain Fine.');
  await phone.getByRole('button', { name: 'Send' }).tap();
  await expect.poll(notes).toBe(1);
  await expect(option).toBeHidden();
});
