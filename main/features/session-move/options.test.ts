import { expect, test } from 'vitest';
import { builtInManifests } from '../../agents/manifests';
import { choiceOfLaunch, optionsOfChoice } from './options';

const manifestOf = (kind) => builtInManifests().find(({ agent }) => agent === kind);
const NOTHING = { model: null, mode: null, effort: null };

test.each([
  ['claude --resume s', {}, []],
  ['claude --model opus --permission-mode=plan --resume s', { model: 'opus', mode: 'plan' }, []],
  ['claude --permission-mode bypassPermissions --add-dir a b --resume s', {}, ['--permission-mode', '--add-dir']],
  ['codex --ask-for-approval on-request --sandbox read-only resume s', { mode: 'read-only' }, []],
  ['codex --sandbox read-only resume s', {}, ['--sandbox']],
])('a chat takes what it can of: %s', (line, choice, left) => {
  const command = line.split(' ');
  expect(choiceOfLaunch(manifestOf(command[0]), { command, env: {}, omitted: [] }, {})).toEqual({ choice, left });
});

test('a mode that the agent has recorded replaces that of its launch, if a chat has it', () => {
  const launch = { command: ['claude', '--permission-mode', 'plan', '--resume', 's'], env: {}, omitted: [] };
  const after = (mode) => choiceOfLaunch(manifestOf('claude'), launch, {}, mode);
  expect(after('acceptEdits')).toEqual({ choice: { mode: 'acceptEdits' }, left: [] });
  expect(after('bypassPermissions')).toEqual({ choice: { mode: 'plan' }, left: ['the mode bypassPermissions'] });
});

test('a chat has neither the variables nor the wrapper of a launch', () => {
  const launch = {
    command: ['claude', '--resume', 's'],
    env: { A: '1', PATH: '/a:/b:/a' },
    omitted: [{ kind: 'wrapper', name: 'bwrap' }],
  };
  const { left } = choiceOfLaunch(manifestOf('claude'), launch, { PATH: '/b:/a' });
  expect(left).toEqual(['the variable A', 'the program bwrap that it ran under']);
});

test("a terminal takes a chat's model and mode, if the agent has options for them", () => {
  const chosen = { ...NOTHING, model: 'a/b', mode: 'plan' };
  const opencode = manifestOf('opencode');
  expect(optionsOfChoice(opencode, chosen, () => false)).toEqual({
    args: ['--model=a/b', '--agent', 'plan'],
    left: [],
  });
  expect(optionsOfChoice(opencode, chosen, () => true)).toEqual({ args: [], left: ['the model a/b', 'the mode plan'] });
  expect(optionsOfChoice(opencode, NOTHING, () => true)).toEqual({ args: [], left: [] });
});
