// Stored transcripts and bus records, damaged: the fault costs its own line or file, and nothing else.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Manifests } from '../agents/manifests';
import { BusFolder } from '../features/bus/folder';
import { recordHook } from '../features/bus/outside-hooks';
import { report } from '../features/bus/reports';
import { asText } from '../panes/chat/as-text';
import { itemSchema } from '../panes/chat/items';
import { TranscriptFile } from '../panes/chat/transcript-file';
import { RECORDINGS } from '../status/recordings.fixture';
import { damaged, damages, fuzz, quickly, tear, torn } from './fuzz.fixture';
import { homePaths } from './home';
import { tempFolder } from './temp.fixture';

const perhapsTorn = fc.option(tear, { freq: 2 });
function spoil(text, changes, rip) {
  const spoilt = JSON.stringify(damaged(JSON.parse(text), changes));
  return rip ? torn(spoilt, rip) : spoilt;
}

const said = (id) => ({ item: { id, at: 1, type: 'assistant', text: `Reply ${id}` } });
const call = {
  verb: 'Edit',
  subject: 'a',
  output: 'ok',
  edits: [{ path: 'a', patch: '+b' }],
  state: 'done',
  ended_at: 2,
};
const asking = { kind: 'choice', text: 'Which?', choices: [{ id: '1', label: 'This' }] };
const CHANGES = [
  said('b'),
  { id: 'b', from: 7, text: ' and more' },
  { item: { id: 'c', at: 1, type: 'user', text: 'Go', images: [{ id: 'i', type: 'image/png' }] } },
  { item: { id: 'd', at: 1, type: 'tool', ...call } },
  { item: { id: 'e', at: 1, type: 'request', asking, question_id: null, outcome: 'This' } },
];

test('a damaged line of a transcript costs no other, and stays in the file', () => {
  const file = path.join(tempFolder(), 'transcript.jsonl');
  const property = fc.property(fc.constantFrom(...CHANGES), damages, perhapsTorn, (change, changes, rip) => {
    const lines = [{ version: 1 }, said('first'), said('b')].map((line) => JSON.stringify(line));
    writeFileSync(file, [...lines, spoil(JSON.stringify(change), changes, rip)].join('\n'));
    const before = readFileSync(file, 'utf8');
    const transcript = new TranscriptFile(file);
    transcript.append([said('last')]);
    const items = [...quickly(() => transcript.read()).values()];
    for (const item of items) itemSchema.parse(item);
    expect([items[0], items.at(-1)]).toEqual([said('first').item, said('last').item]);
    expect(quickly(() => asText(items, 100)).text).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
    expect(readFileSync(file, 'utf8').startsWith(before)).toBe(true);
  });
  fuzz(property, 50);
});

test('a damaged bus record costs no other entry, and later hooks are still recorded @full', async () => {
  const manifests = new Manifests();
  const paths = homePaths(tempFolder());
  const { lines } = RECORDINGS.find(({ name }) => name.startsWith('claude/permission-approve'));
  const hooks = lines.filter(({ kind }) => kind === 'hook').slice(0, 4);
  const hear = (hook) =>
    new BusFolder(paths).update((records) => recordHook(records, manifests.find('claude'), hook, manifests));
  for (const hook of hooks) await hear(hook);
  const [name] = readdirSync(paths.bus);
  const file = path.join(paths.bus, name);
  const record = readFileSync(file, 'utf8');
  await new BusFolder(paths).update((records) => report(records, { key: 'job', state: 'blocked' }, manifests));

  const property = fc.asyncProperty(damages, perhapsTorn, async (changes, rip) => {
    const text = spoil(record, changes, rip);
    writeFileSync(file, text);
    await hear(hooks[1]).catch((error) => expect(error.message).toContain('newer Codemux'));
    const { sessions } = JSON.parse(readFileSync(paths.state, 'utf8'));
    expect(sessions).toContainEqual(expect.objectContaining({ key: 'job', state: 'blocked' }));
    for (const { updated_at } of sessions) expect(updated_at).toBeTypeOf('number');
    for (const aside of readdirSync(paths.bus).filter((other) => other.includes('damaged'))) {
      expect(readFileSync(path.join(paths.bus, aside))).toEqual(Buffer.from(text));
      rmSync(path.join(paths.bus, aside));
    }
  });
  await fuzz(property, 20);
});
