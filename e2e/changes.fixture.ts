// What the specs of the Changes page share.
import path from 'node:path';
import { eventually } from './window.fixture';

export function project(codemux, files) {
  const folder = codemux.repository('code/shop');
  const write = (contents) => {
    for (const [name, text] of Object.entries(contents)) codemux.write(path.join(folder, name), text);
  };
  const commit = () => {
    codemux.git(folder, 'add', '--all');
    codemux.git(folder, 'commit', '--message=Work');
  };
  write(files);
  commit();
  return { folder, write, commit, at: (name) => path.join(folder, name) };
}

export const partsOf = (page) => ({
  changes: page.getByRole('region', { name: 'Changes', exact: true }),
  diff: page.getByRole('region', { name: 'Diff' }),
  files: page.getByRole('listbox', { name: 'Changed files' }).getByRole('option'),
  turns: page.getByRole('listbox', { name: 'Turns' }).getByRole('option'),
  line: (text) => page.locator('.diff-line', { hasText: text }),
});

export async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

/** Has a puppet take a turn in which `edit` runs, and waits for both of its snapshots. */
export async function takeTurn(codemux, agent, prompt, edit) {
  const workspace_id = agent.pane.split(':')[0];
  const list = () => codemux.call('turns.list', { workspace_id });
  const turn = (await list()).length + 1;
  await agent.prompt(prompt);
  await eventually(async () => (await list()).length).toBe(turn);
  // This takes a snapshot, which comes after that of the turn's start.
  await codemux.call('changes.list', { workspace_id });
  await edit();
  await agent.hook('Stop');
  await eventually(async () => (await list()).at(-1).ended_at).not.toBeNull();
}
