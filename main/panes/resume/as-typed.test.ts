import { expect, test } from 'vitest';
import { asTyped } from './as-typed';

const RULES = { flags: ['--yolo', '--safe'], options: ['--mode'], lists: [], skips: [], args: [], env: [] };

function resume(command, definition, { omitted = [], launchEnv = {}, env = {} } = {}) {
  const shell = { env, definitions: new Map(definition ? [['sparrow', definition]] : []) };
  const read = asTyped({ command: command.split(' '), omitted }, launchEnv, shell, RULES);
  return { command: read.command.join(' '), throughShell: !!read.as_typed, omitted: read.omitted };
}

test('what an alias adds is not given twice, and what the user typed stays', () => {
  expect(resume('sparrow --yolo --mode a --mode b --safe', "sparrow='sparrow --yolo --mode a'")).toMatchObject({
    command: 'sparrow --mode b --safe',
    throughShell: true,
  });
});

test.each([
  ['sparrow --safe', "sparrow='sparrow --yolo'"],
  ['sparrow --mode plan', "sparrow='sparrow --mode bypass'"],
  ['sparrow', "sparrow='sparrow --unknown-option'"],
  ['/opt/old/sparrow', 'sparrow() { command sparrow "$@"; }'],
])('%s went around %s, and so does Resume', (command, definition) => {
  expect(resume(command, definition)).toMatchObject({ command, throughShell: false });
});

test('what the function or the folder sets again needs no consent, but what the user typed does', () => {
  const omitted = [
    ...['KEY', 'DATABASE_URL', 'TYPED'].map((name) => ({ kind: 'variable', name })),
    ...['--settings', '--other'].map((name) => ({ kind: 'option', name })),
  ];
  const definition = 'sparrow() {\n mkdir -p ~/x;\n KEY=$(pass show --clip k) ~/tools/sparrow --settings "{}" "$@"\n}';
  const launchEnv = { KEY: 'k', DATABASE_URL: 'db', TYPED: 't' };
  expect(resume('/home/me/tools/sparrow', definition, { omitted, launchEnv, env: { DATABASE_URL: 'db' } })).toEqual({
    command: 'sparrow',
    throughShell: true,
    omitted: [omitted[2], omitted[4]],
  });
});
