import { expect, test } from 'vitest';
import { socketArgs } from './tmux';

test.each([
  ['tmux attach -t work', []],
  ['tmux -2 -L work -f my.conf new', ['-L', 'work']],
  ['tmux -uS/tmp/socket', ['-S', '/tmp/socket']],
  ['tmux new ls -L link', []],
])('the server of "%s" is reached with %j', (command, args) => {
  expect(socketArgs(command.split(' '))).toEqual(args);
});
