// The files that people write by hand: settings and manifests.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS, settingsSchema } from '../../../protocol/settings';
import { Manifests } from '../../agents/manifests';
import { replay } from '../../panes/evidence/replay';
import { RECORDINGS } from '../../status/recordings.fixture';
import { assertLine, damaged, damages, fuzz, habits, OBSCURE, quickly, savedWith, tear, torn } from '../fuzz.fixture';
import { parseJsonc } from '../jsonc';
import { Notices } from '../notices';
import { tempFolder } from '../temp.fixture';
import { SettingsFile } from './settings-file';

const SETTINGS = { version: 1, ...DEFAULT_SETTINGS, font_size: 15, keys: { 'pane.close': 'Ctrl+W' } };
const BUILT_IN = new Manifests().all();
const perhapsTorn = fc.option(tear, { freq: 2 });

function expectClear(complaint) {
  assertLine(complaint, 4000);
  expect(complaint).not.toMatch(OBSCURE);
}

test('a file with comments, trailing commas, a byte-order mark and CRLF gives what a clean one does', () => {
  const property = fc.property(fc.constantFrom(SETTINGS, ...BUILT_IN), damages, habits, (original, changes, habit) => {
    const value = damaged(original, changes);
    expect(JSON.stringify(parseJsonc(savedWith(habit, value)))).toBe(JSON.stringify(value));
  });
  fuzz(property, 30);
});

test('damaged settings give valid ones and a clear complaint, and are changed only if they can be read', () => {
  const folder = tempFolder();
  const property = fc.property(damages, habits, perhapsTorn, (changes, habit, rip) => {
    const file = path.join(folder, 'settings.json');
    const text = savedWith(habit, { ...damaged(SETTINGS, changes), version: 1 });
    writeFileSync(file, rip ? torn(text, rip) : text);
    const notices = new Notices();
    const settings = quickly(() => new SettingsFile(file, notices));
    settings.close();
    const before = settings.current;
    expect(settingsSchema.parse(before)).toEqual(before);
    for (const { text } of notices.all) expectClear(text);
    if (notices.all.some(({ text }) => text.includes('it is left as it is'))) {
      const written = readFileSync(file);
      expect(() => settings.update({ font_size: 20 })).toThrow('Not saved');
      expect([readFileSync(file), before.register_hooks]).toEqual([written, false]);
      return;
    }

    settings.update({ font_size: 20 });
    expect(settings.current).toEqual({ ...before, font_size: 20 });
    expect(parseJsonc(readFileSync(file, 'utf8')).font_size).toBe(20);
  });
  fuzz(property, 12);
});

test('a damaged manifest is skipped with a clear reason, or else works', () => {
  const folder = tempFolder();
  const which = fc.noBias(fc.nat(RECORDINGS.length - 1));
  const property = fc.property(which, damages, perhapsTorn, (index, changes, rip) => {
    const { agent, lines } = RECORDINGS[index];
    const own = BUILT_IN.find((manifest) => manifest.agent === agent);
    const text = JSON.stringify(damaged(own, changes));
    writeFileSync(path.join(folder, 'mine.json'), rip ? torn(text, rip) : text);
    const manifests = quickly(() => new Manifests(folder));
    for (const problem of manifests.problems) {
      expectClear(problem);
      expect(manifests.all()).toEqual(BUILT_IN);
    }
    for (const { label } of manifests.all()) assertLine(label, 120);
    const { checkpoints } = quickly(() => replay(agent, lines, manifests));
    expect(checkpoints).toHaveLength(lines.filter(({ kind }) => kind === 'note').length);
  });
  fuzz(property, 30);
});
