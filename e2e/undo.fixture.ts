// Turns that a test plays, for undoing.
import { readFileSync } from 'node:fs';
import { takeTurn } from './changes.fixture';
import { expect } from './harness';
import { puppet } from './harness/puppet';

export const LINES = Array.from({ length: 20 }, (_, at) => `line ${at + 1}\n`).join('');

/** Makes the project a repository, with `notes.txt` committed. */
export function prepareProject(codemux) {
  const at = (name) => `${codemux.project}/${name}`;
  const read = (name) => readFileSync(at(name), 'utf8');
  const write = (name, text) => codemux.write(at(name), text);
  write('notes.txt', LINES);
  codemux.repository('code/project');
  return { at, read, write, replace: (name, old, text) => write(name, read(name).replace(old, text)) };
}

export async function turnsEnded(codemux, pane, count) {
  const workspace_id = pane.split(':')[0];
  const ended = async () => (await codemux.call('turns.list', { workspace_id })).filter(({ ended_at }) => ended_at);
  await expect.poll(ended, { intervals: [25] }).toHaveLength(count);
}

/** A puppet whose `turn(prompt, edit)` changes files between its two hooks. */
export async function editingAgent(codemux, pane) {
  const agent = await puppet(codemux, pane);
  return { ...agent, turn: (prompt, edit) => takeTurn(codemux, agent, prompt, edit) };
}
