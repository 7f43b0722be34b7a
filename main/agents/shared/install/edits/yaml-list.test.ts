import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { seeded } from '../../../../system/fuzz.fixture';
import { yamlList } from './yaml-list';

const { add, remove, isIn } = yamlList({ file: '', keys: ['plugins', 'enabled'], name: 'codemux' });

test.each([
  ['', 'plugins:\n  enabled:\n    - codemux\n'],
  ['# nothing yet', '# nothing yet\nplugins:\n  enabled:\n    - codemux'],
  ['---\n', '---\nplugins:\n  enabled:\n    - codemux\n'],
  ['a: 1 # one\n\n# end\n', 'a: 1 # one\nplugins:\n  enabled:\n    - codemux\n\n# end\n'],
  ['a: |\n  text\n...\n', 'a: |\n  text\nplugins:\n  enabled:\n    - codemux\n...\n'],
  ['plugins:\r\n    disabled: []\r\nb: 2', 'plugins:\r\n    disabled: []\r\n    enabled:\r\n      - codemux\r\nb: 2'],
  [
    'plugins:\n  enabled:\n  - a # mine\n  # - b\nc: 3\n',
    'plugins:\n  enabled:\n  - a # mine\n  - codemux\n  # - b\nc: 3\n',
  ],
  ['plugins:\n  enabled: []\n', 'plugins:\n  enabled: [codemux]\n'],
  ['plugins:\n  enabled: [ a, "b", ] # mine\n', 'plugins:\n  enabled: [ a, "b", codemux, ] # mine\n'],
  ['\uFEFFplugins:\n  enabled:\n    - a', '\uFEFFplugins:\n  enabled:\n    - a\n    - codemux'],
])('adds to %j and takes out again', (text, expected) => {
  expect(add(text)).toBe(expected);
  expect(remove(expected)).toBe(text);
});

// The text alone cannot tell what these were before; the installer's record can.
test.each([
  ['plugins: # none\nb: 2\n', 'plugins: # none\n  enabled:\n    - codemux\nb: 2\n'],
  ['plugins:\n  enabled: null # none\n', 'plugins:\n  enabled: # none\n    - codemux\n'],
  ['plugins: {}\n', 'plugins: {enabled: [codemux]}\n'],
  ['{"a": 1}', '{"a": 1, plugins: {enabled: [codemux]}}'],
])('adds to %j', (text, expected) => {
  expect(add(text)).toBe(expected);
  expect(isIn(remove(expected))).toBe(false);
});

test.each([
  ['plugins:\n  enabled: [codemux, a, "codemux"]\n', 'plugins:\n  enabled: [a]\n'],
  ["plugins:\n  enabled:\n  - 'codemux'\n  - a\n", 'plugins:\n  enabled:\n  - a\n'],
])('finds its name in %j, however Hermes has saved it', (text, expected) => {
  expect(add(text)).toBe(text);
  expect(remove(text)).toBe(expected);
});

test.each([
  ['- a\n', 1, /the settings must be a plain mapping/],
  ['a: 1\nplugins: [a]\n', 2, /plugins must be a plain mapping/],
  ['plugins:\n  enabled: all\n', 2, /plugins.enabled must be a plain list/],
  ['a: &list [x]\nplugins:\n  enabled: *list\n', 3, /plain list/],
  ['plugins:\n  enabled: &list [x]\nother: *list\n', 2, /without changing something else/],
  ['a: &base {enabled: [x]}\nplugins:\n  <<: *base\n', 3, /without changing something else/],
  ['plugins: {}\nplugins: {}\n', 2, /not valid YAML/],
])('refuses %j', (text, line, message) => {
  expect(() => add(text)).toThrow(expect.objectContaining({ line, message: expect.stringMatching(message) }));
});

test('in any settings, adds its name and nothing else, once, and removing undoes that', () => {
  const names = fc.array(fc.stringMatching(/^[a-z #:-]{1,8}$/), { minLength: 1, maxLength: 3 });
  const other = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant('two\nlines\n'));
  const plugins = fc.record({ disabled: names, enabled: names, later: other }, { requiredKeys: ['disabled'] });
  const settings = fc.record({ model: other, plugins, last: other }, { requiredKeys: ['model'] });
  const style = fc.record({
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom('any', 'flow'),
  });
  fc.assert(
    fc.property(
      settings,
      style,
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\uFEFF', '# mine\n'),
      (value, options, eol, head) => {
        const text = (head + stringify(value, options)).replaceAll('\n', eol);
        const before = parse(text);
        const added = add(text);
        expect(parse(added)).toEqual({
          ...before,
          plugins: { ...before.plugins, enabled: [...(before.plugins?.enabled ?? []), 'codemux'] },
        });
        expect(add(added)).toBe(added);
        expect(isIn(remove(added))).toBe(false);
        if (before.plugins?.enabled || options.collectionStyle !== 'flow') expect(remove(added)).toBe(text);
      },
    ),
    seeded(150),
  );
});
