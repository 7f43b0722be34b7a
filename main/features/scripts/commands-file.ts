// Reads a codemux.json, and other small files from a repository, which is untrusted.
import { statSync } from 'node:fs';
import { diffChars } from 'diff';
import * as z from 'zod';
import {
  COMMANDS_FILE,
  listScripts,
  SCRIPT_NAMES,
  type ScriptName,
  type Scripts,
} from '../../../protocol/project-commands';
import { oneLine } from '../../../protocol/text';
import { parseJsonc } from '../../system/jsonc';
import { readUtf8 } from '../../system/utf8';

const MAX_FILE_KIB = 256;
/** A command is one argument of a shell, and Windows' cmd takes little more than this. */
const MAX_COMMAND_CHARS = 8000;
const MAX_KEY_CHARS = 40;
const MAX_NOTES = 10;

/** What other tools call the same commands. */
const SYNONYMS = new Map<string, ScriptName>([
  ['install', 'setup'],
  ['dev', 'run'],
  ['start', 'run'],
  ['test', 'check'],
  ['archive', 'teardown'],
  ['cleanup', 'teardown'],
]);

/** Null if there is no such file. It may be a link to a pipe or a device, whose reading would never end. */
export function readProjectFile(file: string): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > MAX_FILE_KIB * 1024) throw new Error(`it is larger than ${MAX_FILE_KIB} KiB`);
  return readUtf8(file).replace(/^\ufeff/, '');
}

function nameMeantBy(key: string): ScriptName | undefined {
  const word = key.toLowerCase().replace(/[^a-z]/g, '');
  return SYNONYMS.get(word) ?? SCRIPT_NAMES.find((name) => diffChars(word, name, { maxEditLength: 2 }));
}

function commandOf(name: ScriptName, value: unknown): string {
  if (Array.isArray(value)) throw new Error(`"${name}" is a list; write one command, and join its steps with &&`);
  if (typeof value !== 'string') throw new Error(`"${name}" must be a shell command in quotes`);
  if (value.includes('\0')) throw new Error(`"${name}" holds a NUL character`);
  if (value.length > MAX_COMMAND_CHARS)
    throw new Error(`"${name}" is longer than ${MAX_COMMAND_CHARS} characters; move it into a script`);
  return value.replaceAll('\r\n', '\n').trim();
}

/** Throws an error that names the line or the key. */
export function parseCommands(text: string): { commands: Scripts; notes: string[] } {
  const content = parseJsonc(text);
  const fields = z.record(z.string(), z.unknown()).default({}).safeParse(content).data;
  if (!fields) throw new Error('it must hold one object, such as { "setup": "npm ci" }');
  const commands: Scripts = {};
  for (const name of SCRIPT_NAMES) {
    const command = commandOf(name, fields[name] ?? '');
    if (command) commands[name] = command;
  }
  const notes = listScripts(commands).flatMap(([name, command]) =>
    command.includes('\u00a0') ? `"${name}" holds a no-break space, which a shell takes for part of a word.` : [],
  );
  for (const key of Object.keys(fields)) {
    if (SCRIPT_NAMES.some((name) => name === key) || /^(\$|\/\/)/.test(key)) continue;
    const shown = `"${oneLine(key, MAX_KEY_CHARS)}"`;
    const meant = nameMeantBy(key);
    // If a misspelt `setup` key were ignored, the agent would silently start without its set-up.
    if (meant && !(meant in fields)) throw new Error(`${shown} is not a key; did you mean "${meant}"?`);
    if (key === 'scripts') throw new Error(`${shown} is not a key; move its commands to the top of the file`);
    notes.push(`${shown} is not a key of ${COMMANDS_FILE}, and is ignored.`);
  }
  return { commands, notes: notes.slice(0, MAX_NOTES) };
}
