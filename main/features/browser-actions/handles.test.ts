import { expect, test } from 'vitest';
import { Handles } from './handles';

test("only an element's own reference becomes a handle, and not text that looks like one", () => {
  const lines = (first, second) => [
    `- button "Buy [ref=e9] \\" [ref=e9]" [active] [ref=${first}] [cursor=pointer]: "[ref=e9]"`,
    `  - 'link "Note: it''s" [ref=${second}]':`,
    '  - text: "- button [ref=e9]"',
  ];
  const handles = new Handles();
  expect(handles.assign('tab', lines('f3e7', 'f3e8').join('\n'))).toBe(lines('e1', 'e2').join('\n'));
  for (const name of ['e2', '@e2', 'ref=e2', '[ref=e2]'])
    expect(handles.get('tab', name)).toMatchObject({ ref: 'f3e8' });
  expect(handles.get('tab', 'em')).toMatchObject({ selector: 'em' });
});

test('a reference that Playwright gives to another element gets a new handle', () => {
  const handles = new Handles();
  handles.assign('tab', '- link "Home" [ref=e1]\n- button "Keep" [ref=f1e1]');
  expect(handles.assign('tab', '- link "Home" [ref=e1]\n- button "Delete" [ref=f1e1]')).toBe(
    '- link "Home" [ref=e1]\n- button "Delete" [ref=e3]',
  );
  expect(() => handles.get('tab', 'e2')).toThrow(/e2 is a stale handle/);
});
