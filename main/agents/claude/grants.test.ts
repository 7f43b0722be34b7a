import { expect, test } from 'vitest';
import { hasSessionGrant } from './grants';

const rules = { type: 'addRules', rules: [{ toolName: 'Read' }], behavior: 'allow' };

test.each([
  [{ ...rules, destination: 'session' }, true],
  [{ type: 'addDirectories', directories: ['/notes'], destination: 'cliArg' }, true],
  [{ ...rules, destination: 'localSettings' }, false],
  [{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }, false],
])('whether a chat would lose %j with its agent', (grant, isLost) => {
  expect(hasSessionGrant([grant])).toBe(isLost);
});
