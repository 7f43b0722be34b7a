import { expect, test } from 'vitest';
import { MAX_LINK_CANDIDATES } from '../../../protocol/limits';
import { candidatesAt, referencesIn } from './candidates';

const FILES = [
  ...['src/a.ts', 'a.ts', 'Makefile', '~/.bashrc', 'My Notes/to do.md', 'app/(shop)/[id]/page.tsx', '文档/说明.md'],
  ...['-rf', '@types/x.d.ts', 'C:\\code\\a.ts', 'file:///tmp/a%20b.ts', '../up.ts', "it's.txt", 'a(1).png'],
];
const found = (candidates) => {
  const { path, line, column } = candidates.find((one) => FILES.includes(one.path)) ?? {};
  return path && [path, line, column].filter(Boolean).join(' ');
};

// The link is between ⟦ and ⟧, and must be found from each of its characters.
test.each([
  ['See ⟦src/a.ts⟧.', 'src/a.ts'],
  ['⟦src/a.ts:12:3⟧: error', 'src/a.ts 12 3'],
  ['    at run (⟦src/a.ts:12:3⟧)', 'src/a.ts 12 3'],
  ['⟦src/a.ts(12,3)⟧: error TS2322', 'src/a.ts 12 3'],
  ['  File "⟦src/a.ts", line 12⟧, in run', 'src/a.ts 12'],
  ['`⟦src/a.ts:10-20⟧`, and', 'src/a.ts 10'],
  ['⟦src/a.ts#L4⟧', 'src/a.ts 4'],
  ['⟦Makefile:7⟧:all: build', 'Makefile 7'],
  ['● Update(⟦src/a.ts⟧)', 'src/a.ts'],
  ['“⟦a.ts⟧”… or [x], <y>!', 'a.ts'],
  ['--config=⟦~/.bashrc⟧;', '~/.bashrc'],
  ['Wrote ⟦My Notes/to do.md:2⟧ for you', 'My Notes/to do.md 2'],
  ['(⟦app/(shop)/[id]/page.tsx:5⟧)', 'app/(shop)/[id]/page.tsx 5'],
  ['请看⟦src/a.ts:3⟧文件。', 'src/a.ts 3'],
  ['打开：⟦文档/说明.md⟧。', '文档/说明.md'],
  ['rm ⟦-rf⟧', '-rf'],
  ['in ⟦@types/x.d.ts⟧?', '@types/x.d.ts'],
  ['@⟦src/a.ts⟧', 'src/a.ts'],
  ['⟦C:\\code\\a.ts:1:2⟧', 'C:\\code\\a.ts 1 2'],
  ['<⟦file:///tmp/a%20b.ts:9⟧>', 'file:///tmp/a%20b.ts 9'],
  ["one\n'⟦../up.ts⟧'\ntwo", '../up.ts'],
  ["⟦it's.txt⟧ and", "it's.txt"],
  ['⟦a(1).png⟧', 'a(1).png'],
])('%s', (marked, expected) => {
  const [start, end] = [marked.indexOf('⟦'), marked.indexOf('⟧') - 1];
  const text = marked.replace(/[⟦⟧]/g, '');
  for (let offset = 0; offset < text.length; offset++) {
    expect(found(candidatesAt(text, offset)), `at ${offset}`).toBe(
      offset >= start && offset < end ? expected : undefined,
    );
  }
});

test('a part of a longer name is no link', () => {
  for (const text of ['a.ts.bak', 'lib/a.ts', 'data.ts', 'a.tsx', 'https://example.com/a.ts', '[id]/a.ts']) {
    expect(found(candidatesAt(text, text.indexOf('a.ts'))), text).toBeUndefined();
  }
});

test('a path may run across the joint of two rows, or end there', () => {
  expect(found(candidatesAt('see src/a.ts', 5, [7]))).toBe('src/a.ts');
  expect(found(candidatesAt('see a.tsand more', 5, [8]))).toBe('a.ts');
});

test('a huge line gives a bounded list', () => {
  expect(candidatesAt('a:1 ('.repeat(200_000), 500_000).length).toBeLessThanOrEqual(MAX_LINK_CANDIDATES);
});

test("a link's address is read whole", () => {
  expect(found(referencesIn('My%20Notes/to%20do.md#L3'))).toBe('My Notes/to do.md 3');
  expect(found(referencesIn('file:///tmp/a%20b.ts#12'))).toBe('file:///tmp/a%20b.ts 12');
  expect(found(referencesIn('app/(shop)/[id]/page.tsx:5:2'))).toBe('app/(shop)/[id]/page.tsx 5 2');
  expect(found(referencesIn('a.ts?raw'))).toBeUndefined();
  expect(referencesIn('file:///a,b,c,d,e,f,g,h,i,j,k,l.ts:4')[0]).toEqual({
    path: 'file:///a,b,c,d,e,f,g,h,i,j,k,l.ts',
    line: 4,
  });
});
