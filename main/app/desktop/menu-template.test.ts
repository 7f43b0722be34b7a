import { expect, test } from 'vitest';
import { COMMANDS, nativeKeysOf } from '../../../protocol/commands';
import { menuTemplate } from './menu-template';

const itemsOf = (mac) =>
  menuTemplate({ keys: {}, run() {}, exits: [{ label: 'Quit' }] }, mac).flatMap((menu) => menu.submenu);

test.each([
  ['macOS', true],
  ['Linux and Windows', false],
])('on %s every command and native item has a key of its own', (_, mac) => {
  const keys = itemsOf(mac).flatMap(({ accelerator }) => accelerator?.split('+').sort().join('+') ?? []);
  expect(keys).toHaveLength(COMMANDS.length + Object.keys(nativeKeysOf(mac)).length);
  expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});

test('on macOS Cmd+V is a native paste', () => {
  expect(itemsOf(true).filter(({ accelerator }) => accelerator === 'Cmd+V')).toMatchObject([{ role: 'paste' }]);
});

test.each(['key', 'macKey'])('no default %s becomes Allow when a finger lands on a neighbouring key', (platform) => {
  const modifiersOf = (command) => command[platform].split('+').slice(0, -1).sort().join();
  const allow = COMMANDS.find(({ id }) => id === 'question.allow');
  const keyOf = (command) => command[platform].split('+').at(-1);
  expect(keyOf(allow)).toBe('Enter');
  const near = COMMANDS.filter((command) => /^([^A-Z1-9]|Backspace|Delete|End|Up|Page\w+)$/.test(keyOf(command)));
  expect(near.filter((command) => modifiersOf(command) === modifiersOf(allow))).toEqual([]);
});
