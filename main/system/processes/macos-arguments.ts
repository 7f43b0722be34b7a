// The exact arguments and variables of macOS processes. `ps` joins them with spaces, so this asks the kernel itself,
// through the JavaScript bridge to C that every Mac has in `osascript`. It sends no Apple event, so needs no permission.
import { type CommandLine, commandLineFrom, environmentFrom } from './command-line';

/** Prints a line for each pid that it may read: the pid, and sysctl's KERN_PROCARGS2 in Base64. */
const SCRIPT = `
ObjC.import('Foundation');
ObjC.bindFunction('sysctl', ['int', ['void *', 'unsigned int', 'void *', 'void *', 'void *', 'unsigned long']]);
const CTL_KERN = 1, KERN_PROCARGS2 = 49, BYTES = [0, 1, 2, 3];
function read(pid) {
  const name = $.NSMutableData.dataWithLength(12), size = $.NSMutableData.dataWithLength(8);
  const nameBytes = name.mutableBytes, sizeBytes = size.mutableBytes;
  [CTL_KERN, KERN_PROCARGS2, Number(pid)].forEach((value, index) => {
    for (const byte of BYTES) nameBytes[index * 4 + byte] = (value >> (8 * byte)) & 255;
  });
  const length = () => BYTES.reduce((sum, byte) => sum + sizeBytes[byte] * 256 ** byte, 0);
  if ($.sysctl(nameBytes, 3, null, sizeBytes, null, 0) !== 0) return '';
  const data = $.NSMutableData.dataWithLength(length());
  if ($.sysctl(nameBytes, 3, data.mutableBytes, sizeBytes, null, 0) !== 0) return '';
  return pid + ' ' + ObjC.unwrap(data.subdataWithRange($.NSMakeRange(0, length())).base64EncodedStringWithOptions(0));
}
function run(pids) {
  return pids.map(read).join('\\n');
}`;

export const osascriptArguments = (pids: number[]): string[] => ['-l', 'JavaScript', '-e', SCRIPT, ...pids.map(String)];

export interface ArgsAndEnv {
  commandLine: CommandLine;
  environment: Record<string, string>;
}

/** The count of arguments, the program's path, padding, the arguments, and the variables up to an empty string. */
function parseBlock(block: Buffer): ArgsAndEnv {
  const count = block.readInt32LE(0);
  const strings = block
    .toString('utf8', 4)
    .replace(/^[^\0]*\0+/, '')
    .split('\0');
  const end = strings.indexOf('', count);
  return {
    commandLine: commandLineFrom(strings.slice(0, count)),
    environment: environmentFrom(strings.slice(count, end === -1 ? undefined : end)),
  };
}

export function parseOsascript(output: string): Map<number, ArgsAndEnv> {
  const lines = [...output.matchAll(/^(\d+) ([\w+/=]{12,})$/gm)];
  return new Map(lines.map(([, pid, block = '']) => [Number(pid), parseBlock(Buffer.from(block, 'base64'))]));
}
