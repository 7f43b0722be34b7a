import { expect, test } from 'vitest';
import { InnerView } from './inner-view';

/** Which of the keys reach the agent, when Codemux looks into tmux again after each. */
function received(...keys: string[]): string[] {
  const view = new InnerView();
  const terminal = { pid: 2, tty: '/dev/pts/2', foreground: null, cwd: null, relays: [1], isOnServer: true };
  view.current = { ...terminal, focused: true, prefixes: ['\x02'] };
  return keys.filter((key) => {
    view.beginScan();
    return view.receives(key);
  });
}

test("a multiplexer's commands are not taken for keys to the agent", () => {
  expect(received('a', '\x02', 'n', 'b', '\x02n', 'c')).toEqual(['a', 'b', 'c']);
});

test("the Enter at a multiplexer's own prompt answers no dialog", () => {
  expect(received('\x02', ':', 'next', '\r', 'a')).toEqual(['a']);
  expect(received('\x02,', 'name', '\x1b', '\r')).toEqual(['\r']);
});
