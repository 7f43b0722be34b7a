import { expect, test } from 'vitest';
import { keyInput, wheelInput } from './page-input';

const LINUX = { window: false, browser: false };
const MAC = { window: true, browser: true };
const MAC_TO_LINUX = { window: true, browser: false };
const LINUX_TO_MAC = { window: false, browser: true };

function press(macs, key, held = {}) {
  const keyCode = key.length === 1 ? key.toUpperCase().charCodeAt(0) : 0;
  const event = { key, keyCode, altKey: false, metaKey: false, getModifierState: (name) => !!held[name], ...held };
  const { text, commands, modifiers } = keyInput('keyDown', event, macs);
  return { text, command: commands?.[0], modifiers };
}

test.each([
  ['a capital', LINUX, 'A', { shiftKey: true }, { text: 'A', modifiers: 8 }],
  ['Enter', LINUX, 'Enter', {}, { text: '\r', modifiers: 0 }],
  [
    'AltGr, as Windows reports it',
    LINUX,
    '@',
    { ctrlKey: true, altKey: true, AltGraph: true },
    { text: '@', modifiers: 0 },
  ],
  ['Option with a letter', MAC, 'ø', { altKey: true }, { text: 'ø', modifiers: 0 }],
  ['Option with Enter', MAC, 'Enter', { altKey: true }, { modifiers: 1 }],
  ['Alt with a letter', LINUX, 'o', { altKey: true }, { modifiers: 1 }],
  ['Cmd+Z', MAC, 'z', { metaKey: true }, { command: 'undo', modifiers: 4 }],
  ['Cmd+K, to a browser on Linux', MAC_TO_LINUX, 'k', { metaKey: true }, { modifiers: 2 }],
  ['Ctrl+A, to a browser on macOS', LINUX_TO_MAC, 'a', { ctrlKey: true }, { command: 'selectAll', modifiers: 4 }],
  ['Ctrl+A on macOS', MAC, 'a', { ctrlKey: true }, { modifiers: 2 }],
  [
    'Option+Shift+Left',
    MAC,
    'ArrowLeft',
    { altKey: true, shiftKey: true },
    { command: 'moveWordLeftAndModifySelection', modifiers: 9 },
  ],
])('%s reaches the page', (_name, macs, key, held, expected) => {
  expect(press(macs, key, held)).toEqual(expected);
});

test('a wheel that counts lines scrolls by pixels, at its place in a picture that is scaled down', () => {
  const picture = { box: { x: 100, y: 50, width: 640, height: 400 }, viewport: { width: 1280, height: 800 } };
  const event = { clientX: 110, clientY: 70, deltaMode: 1, deltaX: 0, deltaY: 3 };
  expect(wheelInput(event, picture, LINUX)).toMatchObject({ x: 20, y: 40, deltaY: 120 });
});
