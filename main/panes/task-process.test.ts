import { expect, test } from 'vitest';
import { runsCommand } from './task-process';

const wrapped = (word) => ['/bin/bash', '-c', '-l', `source snapshot.sh && eval ${word} < /dev/null && pwd -P >| cwd`];

test.each([
  [['sleep', '9'], 'sleep 9', true],
  [['sh', '-c', 'npm run dev | tee log'], 'npm run dev | tee log', true],
  [wrapped("'sleep 9'"), 'sleep 9', true],
  [wrapped(`'echo '"'"'hi'"'"''`), "echo 'hi'", true],
  [wrapped('./watch.sh'), './watch.sh', true],
  [['sleep', '90'], 'sleep 9', false],
  [wrapped("'sleep 90'"), 'sleep 9', false],
  [['grep', "eval 'sleep 9' "], 'sleep 9', false],
  [['claude', 'run sleep 9'], 'sleep 9', false],
])('%j runs "%s": %s', (argv, command, expected) => {
  expect(runsCommand(argv, command)).toBe(expected);
});
