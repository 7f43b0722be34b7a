import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { shownCommand } from '../../../protocol/project-commands';
import { write } from '../../git/repositories.fixture';
import { tempFolder } from '../../system/temp.fixture';
import { parseCommands, readProjectFile } from './commands-file';

const read = (content) => parseCommands(readProjectFile(write(tempFolder(), 'codemux.json', content)));

test.each([
  ['a byte-order mark and CRLF', '\ufeff{\r\n"setup": "npm ci"\r\n}\r\n'],
  ['comments and a trailing comma', '// Ours\n{ "setup": "npm ci", /* later */ }'],
  ['commands that are null or blank', '{ "$schema": "x", "setup": " npm ci ", "run": null, "check": " " }'],
])('reads a file with %s', (_, content) => {
  expect(read(content)).toEqual({ commands: { setup: 'npm ci' }, notes: [] });
});

test.each([
  ['{\n"setup": "a"\n"run": "b"\n}', 'line 3: comma expected'],
  ['["npm ci"]', 'it must hold one object'],
  ['{ "setup": ["a", "b"] }', '"setup" is a list'],
  ['{ "run": 1 }', '"run" must be a shell command'],
  ['{ "run": "a\\u0000b" }', '"run" holds a NUL'],
  [`{ "run": "${'x'.repeat(8001)}" }`, '"run" is longer than 8000'],
  ['{ "setpu": "a" }', '"setpu" is not a key; did you mean "setup"?'],
  ['{ "tear-Down": "a" }', 'did you mean "teardown"?'],
  ['{ "dev": "a" }', 'did you mean "run"?'],
  ['{ "scripts": { "setup": "a" } }', 'move its commands to the top'],
  [Buffer.from('\ufeff{ "setup": "a" }', 'utf16le'), 'save it as UTF-8'],
  [' '.repeat(300_000), 'larger than 256 KiB'],
])('names the cause of fault %#', (content, cause) => {
  expect(() => read(content)).toThrow(cause);
});

test('another key is named, and is no fault', () => {
  expect(read('{ "setup": "a", "setups": "b", "name": "shop" }')).toEqual({
    commands: { setup: 'a' },
    notes: [expect.stringContaining('"setups" is not a key'), expect.stringContaining('"name" is not a key')],
  });
});

test('a pipe is refused without being read', () => {
  const file = path.join(tempFolder(), 'codemux.json');
  execFileSync('mkfifo', [file]);
  expect(() => readProjectFile(file)).toThrow('not a regular file');
});

test('a command is shown with nothing hidden or pushed out of sight', () => {
  expect(shownCommand('a\u202eb\rc\x1b[2K\u200d\u00a0d\n\te')).toBe(
    'a‹U+202E›b‹U+000D›c‹U+001B›[2K‹U+200D›‹U+00A0›d\n\te',
  );
  expect(shownCommand(`a${' '.repeat(500)}b${'\n'.repeat(9)}c`)).toBe('a‹500 blanks›b‹9 blanks›\nc');
});
