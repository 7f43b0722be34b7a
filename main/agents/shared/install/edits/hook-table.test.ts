import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seeded } from '../../../../system/fuzz.fixture';
import { parseJsonc } from '../../../../system/jsonc';
import { hookCommand } from '../command';
import { hookTable } from './hook-table';

const OURS = { command: hookCommand('claude') };
const ours = JSON.stringify(OURS);
const on = (...events) => hookTable({ file: '', handler: () => OURS, events: () => events });
const withHooks = (text, table) => table.add(text);
const { remove: withoutHooks } = on();

test('lays its entry out like the file, after the comment on the last line', () => {
  expect(withHooks('{\r\n\t"model": "opus" // best\r\n}', on('Stop')).split('\r\n')).toEqual([
    '{',
    '\t"model": "opus", // best',
    '\t"hooks": {',
    '\t\t"Stop": [',
    '\t\t\t{',
    '\t\t\t\t"hooks": [',
    '\t\t\t\t\t{',
    `\t\t\t\t\t\t"command": ${JSON.stringify(OURS.command)}`,
    '\t\t\t\t\t}',
    '\t\t\t\t]',
    '\t\t\t}',
    '\t\t]',
    '\t}',
    '}',
  ]);
});

test('keeps a one-line file on one line', () => {
  expect(withHooks('{"hooks":{}}', on('Stop', 'Interrupt'))).not.toContain('\n');
});

test('updates an older entry where it stands, and drops repeats and events that are not wanted', () => {
  const older = '{"command":"old-notifier || : managed-by-codemux"}';
  const text = `{"hooks":{"Gone":[{"hooks":[${older}]}],"Stop":[{"hooks":[${older},1]},{"hooks":[${ours}]},2]}}`;
  expect(withHooks(text, on('Stop'))).toBe(`{"hooks":{"Stop":[{"hooks":[${ours},1]},2]}}`);
});

test('leaves a hook of the user’s that calls the notifier', () => {
  const text = '{"hooks":{"Stop":[{"hooks":[{"command":"~/.codemux/hooks/notify.sh claude"}]}]}}';
  expect(withoutHooks(text)).toBe(text);
});

test('keeps comments that the user put around its entry', () => {
  const text = `{"hooks":{"Stop":[{/* a */"hooks":[ // b\n${ours}]}]}}`;
  expect(withoutHooks(text)).toBe('{"hooks":{"Stop":[{/* a */"hooks":[ // b\n]}]}}');
});

describe.each([false, true])('for any settings, however they are written (flat: %s)', (flat) => {
  const on = (...events) => hookTable({ file: '', flat, handler: () => OURS, events: () => events });
  const { remove: withoutHooks, events: registeredEvents } = on();
  const EVENTS = ['Stop', 'PreToolUse', 'Interrupt', 'SomethingNew'];
  const events = fc.subarray(EVENTS, { minLength: 1 });
  const json = fc.jsonValue({ maxDepth: 2 });
  const theirs = fc.record({ command: fc.string() });

  function settingsWith(handler, minimum) {
    const group = flat ? handler : fc.record({ matcher: fc.string(), hooks: fc.array(handler, { maxLength: 3 }) });
    const groups = fc.array(fc.oneof(group, group, json), { minLength: minimum, maxLength: 3 });
    const hooks = fc.dictionary(fc.constantFrom(...EVENTS), groups, { minKeys: minimum, maxKeys: 4 });
    return fc.record({ model: json, hooks, env: json }, { requiredKeys: minimum > 0 ? ['model'] : [] });
  }

  /** JSON with any space or comment between its tokens, and maybe trailing commas, CRLF and a byte-order mark. */
  const written = (settings) =>
    fc
      .tuple(settings, fc.infiniteStream(fc.nat(8)), fc.boolean(), fc.constantFrom('\n', '\r\n'), fc.boolean())
      .map(([value, choices, trailing, eol, bom]) => {
        const GAPS = ['', '', '', ' ', eol, `${eol}\t`, `${eol}  `, ` // note, ] ${eol}`, '/* note, } */'];
        const gap = () => GAPS[choices.next().value];
        const list = (items) => items.join(',') + (trailing && items.length > 0 ? ',' : '') + gap();
        const member = ([key, item]) => `${write(key)}:${write(item)}`;
        function write(item) {
          if (Array.isArray(item)) return `${gap()}[${list(item.map(write))}]${gap()}`;
          if (item && typeof item === 'object') return `${gap()}{${list(Object.entries(item).map(member))}}${gap()}`;
          return gap() + JSON.stringify(item) + gap();
        }
        return (bom ? '\uFEFF' : '') + write(value);
      });

  const notes = (text) => text.match(/ note, /g)?.length;

  test('the user’s hooks stay first, its own come once, and a second install changes nothing', () => {
    fc.assert(
      fc.property(written(settingsWith(theirs, 0)), events, (text, wanted) => {
        const installed = withHooks(text, on(...wanted));
        const expected = { hooks: {}, ...parseJsonc(text) };
        for (const event of wanted)
          expected.hooks[event] = [...(expected.hooks[event] ?? []), flat ? OURS : { hooks: [OURS] }];
        expect(parseJsonc(installed)).toEqual(expected);
        expect(notes(installed)).toBe(notes(text));
        expect(withHooks(installed, on(...wanted))).toBe(installed);
      }),
      seeded(300),
    );
  });

  // Empty containers cannot be told from Codemux's own by the text alone; the installer's record covers those.
  test('removing undoes any installs, byte for byte', () => {
    fc.assert(
      fc.property(written(settingsWith(theirs, 1)), events, events, (text, first, second) => {
        expect(withoutHooks(withHooks(withHooks(text, on(...first)), on(...second)))).toBe(text);
      }),
      seeded(300),
    );
  });

  test('its entries go from wherever the user has moved them, and nothing else does', () => {
    const commands = (text) =>
      Object.values(parseJsonc(text).hooks ?? {}).flatMap((groups) =>
        groups.flatMap((group) => (flat ? [group] : (group?.hooks ?? []))),
      );
    fc.assert(
      fc.property(written(settingsWith(fc.oneof(theirs, fc.constant(OURS)), 0)), (text) => {
        const removed = withoutHooks(text);
        expect(registeredEvents(removed)).toEqual([]);
        expect(commands(removed)).toEqual(commands(text).filter((handler) => handler?.command !== OURS.command));
      }),
      seeded(300),
    );
  });
});
