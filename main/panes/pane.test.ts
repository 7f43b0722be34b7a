import { expect, test } from 'vitest';
import { Manifests } from '../agents/manifests';
import { Notices } from '../system/notices';
import { tempFolder } from '../system/temp.fixture';
import { Pane } from './pane';
import { paneStore } from './saved-pane';

class TextOnlyPane extends Pane {
  kind = 'viewer';
  abilities = { text: { read: async () => ({ text: 'hello', truncated: false }) } };
  view = () => this.commonView(null);
  savedResumable = () => null;
}

function open() {
  const parts = { manifests: new Manifests(), notices: new Notices(), savedFolder: tempFolder() };
  const pane = new TextOnlyPane({ id: 'w1:p1', terminal_id: 't', name: null }, { id: 'w1', path: '/code' }, parts);
  return { pane, saved: () => paneStore(parts.savedFolder, 't', parts.notices).load() };
}

test('a kind of pane offers only some abilities, and refuses the others by name', async () => {
  const { pane } = open();
  expect(await pane.ability('text').read(1)).toMatchObject({ text: 'hello' });
  expect(() => pane.ability('prompts')).toThrow('w1:p1 is a viewer, which takes no prompts');
  expect(() => pane.ability('agent')).toThrow('w1:p1 is a viewer, which holds no agent');
  expect(pane.agentProcess).toBeNull();
});

test('each change is published once, after the pane has been saved', () => {
  const { pane, saved } = open();
  const published = [];
  pane.updated.on(() => published.push([pane.view().name, pane.view().note, saved()?.cwd]));
  pane.rename('deploy');
  pane.rename('deploy');
  pane.setNote('It failed.');
  expect(published).toEqual([
    ['deploy', null, '/code'],
    ['deploy', 'It failed.', '/code'],
  ]);
});
