import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../protocol/settings';
import { Notices } from '../attention/notices';
import { tempFolder } from '../system/temp.fixture';
import { readSettings, SettingsFile } from './settings-file';

function open(text, file = path.join(tempFolder(), 'settings.json')) {
  if (text !== undefined) writeFileSync(file, text);
  const notices = new Notices();
  const settings = new SettingsFile(file, notices);
  onTestFinished(() => settings.close());
  return { file, settings, told: () => notices.all.map(({ text }) => text), saved: () => readFileSync(file, 'utf8') };
}

test.each([undefined, '', '\ufeff', '// nothing yet\n', '{}'])('%j gives the defaults, and takes a change', (text) => {
  const { settings, told, file } = open(text);
  expect(settings.current).toEqual(DEFAULT_SETTINGS);
  settings.update({ font_size: 15 });
  expect([open(undefined, file).settings.current.font_size, told()]).toEqual([15, []]);
});

test('a change keeps comments, tabs, CRLF, a trailing comma and a byte-order mark', () => {
  const text = '\ufeff{\r\n\t// easier to read\r\n\t"font_size": 15,\r\n}\r\n';
  const { settings, saved } = open(text);
  expect(settings.current.font_size).toBe(15);
  settings.update({ font_size: 16 });
  expect(saved()).toBe(text.replace('15', '16'));
});

test('a faulty value or a misspelt name is reported, and the rest counts', () => {
  const { settings, told } = open('{"font_size": "big", "scrolback": 5, "confirm_close": false}');
  expect(settings.current).toEqual({ ...DEFAULT_SETTINGS, confirm_close: false });
  expect(told()).toEqual([expect.stringMatching(/font_size: .*"scrolback" is not a setting/)]);
});

test('an edit by hand takes effect, and a broken one leaves the last good settings in use', async () => {
  const { file, settings, told } = open('{}');
  writeFileSync(file, '{"font_size": 20}');
  await expect.poll(() => settings.current.font_size).toBe(20);
  writeFileSync(file, '{\n"font_size": 21\n"confirm_close": false}');
  await expect.poll(told).toEqual([expect.stringContaining('line 3: comma expected')]);
  expect([settings.current.font_size, open(undefined, file).settings.current.font_size]).toEqual([20, 20]);

  settings.update({ scrollback: 5 });
  expect(settings.current).toMatchObject({ font_size: 20, scrollback: 5 });
  expect(readdirSync(path.dirname(file))).toContainEqual(expect.stringContaining('.damaged-'));
});

test('a file from a newer version is neither used nor changed', () => {
  const { settings, told, saved } = open('{"version": 2, "font_size": 30}');
  expect([settings.current, told()]).toEqual([DEFAULT_SETTINGS, [expect.stringContaining('newer Codemux')]]);
  expect(() => settings.update({ confirm_close: false })).toThrow('newer Codemux');
  expect(saved()).toBe('{"version": 2, "font_size": 30}');
});

test('a link into a folder of dotfiles stays a link', () => {
  const [target, file] = [tempFolder(), tempFolder()].map((folder) => path.join(folder, 'settings.json'));
  writeFileSync(target, '{}');
  symlinkSync(target, file);
  open(undefined, file).settings.update({ confirm_close: false });
  expect([lstatSync(file).isSymbolicLink(), JSON.parse(readFileSync(target, 'utf8'))]).toEqual([
    true,
    { confirm_close: false },
  ]);
});

test('a misspelt command or key is reported, and that command keeps its default', () => {
  const keys = { 'tab.new': 'Crtl+T', 'tab.nwe': 'Ctrl+T', 'tab.close': 'shift+ctrl+pageup', 'pane.zoom': '' };
  const { settings, faults } = readSettings('settings.json', JSON.stringify({ keys }));
  expect(faults).toEqual([expect.stringContaining('"Crtl"'), '"tab.nwe" is not a command']);
  expect(Object.keys(settings.keys)).toEqual(['tab.close', 'pane.zoom']);
});

test('a change takes effect although its key is there twice', () => {
  const { settings } = open('{"font_size": 15, "sound": true, "font_size": 16}');
  settings.update({ font_size: 17 });
  expect(settings.current).toMatchObject({ font_size: 17, sound: true });
});

test('a complaint is one short, printable line', () => {
  const { told } = open(JSON.stringify({ [`\x1b[2J${'x'.repeat(5000)}`]: 1 }));
  expect(told()).toEqual([expect.stringMatching(/^[ -~]{1999}…$/)]);
});
