import { expect, test } from 'vitest';
import { checkAsking } from '../../panes/questions/checks';
import { askingsOf, decisionOf } from './asking';

const answer = (choices, text = null) => ({ choices, text });
const only = (request, read) => checkAsking(askingsOf(request, read)[0]);
const rule = {
  type: 'addRules',
  rules: [{ toolName: 'Bash', ruleContent: 'npm *' }],
  behavior: 'allow',
  destination: 'localSettings',
};

test('a command is shown whole, and leaving the sandbox is said', () => {
  const command = `echo ${'a'.repeat(5000)}\nrm -r build`;
  const asking = only({ tool: 'Bash', input: { command, dangerouslyDisableSandbox: true } });
  expect(asking.body).toEqual({ format: 'command', text: command });
  expect(asking.text).toMatch(/^Run outside the sandbox: echo a+…$/);
  expect(asking.choices.map(({ id }) => id)).toEqual(['allow', 'deny']);
});

test('Always grants exactly what it shows', () => {
  const suggestions = [rule, { type: 'setMode', mode: 'bypassPermissions', destination: 'session' }, { type: 'new' }];
  const request = { tool: 'Bash', input: { command: 'npm test' }, suggestions };
  expect(only(request).choices[1]).toMatchObject({ id: 'always', detail: 'Bash(npm *) in this project' });
  expect(decisionOf(request, [answer(['always'])]).updatedPermissions).toEqual([rule]);
  expect(decisionOf(request, [answer(['allow'])])).toEqual({ behavior: 'allow', updatedInput: request.input });
  expect(decisionOf(request, [answer(['deny'], 'Use make')])).toEqual({
    behavior: 'deny',
    message: expect.stringContaining('Use make'),
  });
});

test("a diff has the file's own lines, every match, and what is overwritten", () => {
  const read = () => 'one\ntwo\none\n';
  const input = { file_path: '/a', old_string: 'one', new_string: '$&!' };
  expect(only({ tool: 'Edit', input }, read).body.text).toContain('-one\n+$&!\n two\n one\n');
  expect(
    only({ tool: 'Edit', input: { ...input, replace_all: true } }, read).body.text.match(/^\+\$&!/gm),
  ).toHaveLength(2);
  expect(only({ tool: 'Edit', input }).body.text).toContain('-one\n+$&!\n');
  expect(only({ tool: 'Write', input: { file_path: '/a', content: 'two\n' } }, read).body.text).toContain(
    '-one\n two\n-one',
  );
  const long = only({ tool: 'Write', input: { file_path: '/a', content: 'new\n'.repeat(3000) } }).body.text;
  expect(long).toBe(`--- /a\n+++ /a\n@@ -0,0 +1,3000 @@\n${'+new\n'.repeat(3000)}`);
});

test('an unknown tool shows all of its input', () => {
  const input = { to: 'ann', body: 'x'.repeat(3000) };
  expect(JSON.parse(only({ tool: 'mcp__mail__send', input }).body.text)).toEqual(input);
});

test('questions are answered by their labels, and with own words', () => {
  const options = [{ label: 'Red' }, { label: 'Blue' }];
  const questions = [
    { question: 'Walls?', options, multiSelect: true },
    { question: 'Door?', options },
  ];
  const request = { tool: 'AskUserQuestion', input: { questions } };
  expect(askingsOf(request)).toMatchObject([{ multiple: true }, { multiple: false, takes_text: true }]);
  expect(decisionOf(request, [answer(['2', '1']), answer([], 'Mauve')]).updatedInput).toEqual({
    questions,
    answers: { 'Walls?': 'Red, Blue', 'Door?': 'Mauve' },
  });
  expect(askingsOf({ ...request, input: { questions: 'none' } })).toEqual([]);
});

test("a file in the agent's folder is named from there, and nothing else is shortened", () => {
  const asked = (tool, input) => only({ tool, input, cwd: '/code/shop' });
  const read = asked('Read', { file_path: '/code/shop/src/cart.ts' });
  expect([read.text, read.body.text]).toEqual(['Read: src/cart.ts', expect.stringContaining('/code/shop/src/cart.ts')]);
  expect(asked('Read', { file_path: '/code/shop-old/cart.ts' }).text).toBe('Read: /code/shop-old/cart.ts');
  expect(asked('Bash', { command: '/code/shop/run' }).text).toBe('Run: /code/shop/run');
});
