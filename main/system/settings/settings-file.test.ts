import { lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../protocol/settings';
import { Manifests } from '../../agents/manifests';
import { Notices } from '../notices';
import { tempFolder } from '../temp.fixture';
import { readSettings } from './read-settings';
import { SettingsFile } from './settings-file';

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

test('a file that a failed save has emptied leaves the last good settings in use', () => {
  const { settings } = open('', open('{"register_hooks": false}').file);
  expect(settings.current.register_hooks).toBe(false);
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

  writeFileSync(file, '{"font_size": 21}');
  await expect.poll(told).toEqual([]);
  expect(settings.current).toEqual({ ...DEFAULT_SETTINGS, font_size: 21 });
});

const OFF = { register_hooks: false, notifications: false, agents_may_answer: false, auto_resume: false, push_url: '' };
const ON = '{"agents_may_answer": true, "auto_resume": true, "push_url": "http://127.0.0.1/topic", "font_size": 20}';
const WRITTEN = '{"font_family": "Café", "font_size": 30, "register_hooks": false}';

test.each([
  ['in Latin-1', Buffer.from(WRITTEN, 'latin1'), 'encoding is not UTF-8'],
  ['in UTF-16', Buffer.from(`\ufeff${WRITTEN}`, 'utf16le'), 'encoding is not UTF-8'],
  ['in UTF-16 with no byte-order mark', Buffer.from('{"sound": false}', 'utf16le'), 'encoding may not be UTF-8'],
  ['with a syntax error', Buffer.from(WRITTEN.replace(',', '')), 'line 1: comma expected'],
  ['with a list', Buffer.from(`[${WRITTEN}]`), 'one object'],
  ['from a newer version', Buffer.from(WRITTEN.replace('{', '{"version": 2, ')), 'newer Codemux'],
])('a file %s is left untouched, and turns nothing on', (_, bytes, cause) => {
  expect(open(bytes).settings.current).toMatchObject(OFF);

  const { file, settings, told } = open(bytes, open(ON).file);
  expect(settings.current).toMatchObject({ ...OFF, font_size: 20 });
  expect(told()).toEqual([expect.stringContaining(cause)]);
  expect(() => settings.update({ sound: true })).toThrow(cause);
  expect(readFileSync(file)).toEqual(bytes);
  expect(readdirSync(path.dirname(file))).toEqual(['settings.json', 'settings.json.bak']);
});

test.each([
  ['cannot be opened', (file) => mkdirSync(file)],
  ['links to a missing one', (file) => symlinkSync('unmounted/settings.json', file)],
])('a file that %s turns nothing on', (_, make) => {
  const file = path.join(tempFolder(), 'settings.json');
  make(file);
  const { settings } = open(undefined, file);
  expect(settings.current).toMatchObject(OFF);
  expect(() => settings.update({ sound: true })).toThrow('cannot be read');
});

test.each(['{"register_hooks": "false"}', '{"register_hooks": 0}', '{"registerHooks": false}'])(
  '%s does not register hooks',
  (text) => {
    const { settings, told } = open(text);
    settings.update({ font_size: 15 });
    expect([settings.current.register_hooks, told()]).toEqual([false, [expect.stringContaining('register')]]);
  },
);

test('a faulty binding does not bring back a key that is unbound', () => {
  const { settings } = open('{"keys": {"question.allow": "", "tab.new": null}}');
  expect(settings.current.keys).toEqual({ 'question.allow': '' });
});

test('a manifest that is not UTF-8 is skipped, for its encoding', () => {
  const folder = tempFolder();
  writeFileSync(path.join(folder, 'mine.json'), '{"engine": 1, "agent": "claude", "label": "Café"}', 'latin1');
  const manifests = new Manifests(folder);
  expect(manifests.problems).toEqual([expect.stringContaining('encoding is not UTF-8')]);
  expect(manifests.find('claude').label).toBe('Claude Code');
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
