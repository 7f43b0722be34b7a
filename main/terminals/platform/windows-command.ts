// Windows passes a program one line of text, and not a list of arguments.
import path from 'node:path';
import { batchArgument, batchCommand } from 'cross-spawn/lib/util/escape.js';
import { CodemuxError } from '../../../protocol/errors';
import type { SpawnCommand } from './types';

/** npm installs every program as such a file. */
const BATCH_FILE = /\.(bat|cmd)[. ]*$/i;
const MAX_CMD_LINE_CHARS = 8191;
/** The quoting needs command extensions on and delayed expansion off, whatever the registry says. */
const CMD_OPTIONS = ['/d', '/e:on', '/v:off', '/s', '/c'];

/** By the rules of Microsoft's C runtime. node-pty's own quoting splits an argument that begins and ends with a quote. */
function quoted(argument: string): string {
  if (/^[^\s"]+$/.test(argument)) return argument;
  // Backslashes count double before a quote, also before the closing one.
  const escaped = argument.replace(/(?<!\\)\\+(?="|$)/g, '$&$&').replaceAll('"', '\\"');
  return `"${escaped}"`;
}

export function windowsCommand(file: string, args: string[]): SpawnCommand {
  if (!BATCH_FILE.test(file)) return { file, args: args.map(quoted), verbatim: true };
  const refusal = (what: string) =>
    new CodemuxError(
      'refused',
      `${path.win32.basename(file)} is a batch file, to which Windows cannot pass ${what}; start it without that text, and paste the text in`,
    );
  if (args.some((argument) => /[\r\n]/.test(argument))) throw refusal('a line break');
  const cmd = path.win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe');
  const words = [...CMD_OPTIONS, `"${[batchCommand(file), ...args.map(batchArgument)].join(' ')}"`];
  if ([cmd, ...words].join(' ').length > MAX_CMD_LINE_CHARS) throw refusal(`over ${MAX_CMD_LINE_CHARS} characters`);
  return { file: cmd, args: words, verbatim: true };
}
