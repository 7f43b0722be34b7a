// Windows: the table comes from CIM's Win32_Process, through PowerShell. It has no folders, environments or terminals.
import path from 'node:path';
import type { Holder, Listener, Platform } from './platform';
import type { Run } from './run';
import { type Row, Snapshot } from './snapshot';
import { holderOf, NETSTAT_ARGS, parseNetstat } from './windows-sockets';

/** One line a process. The command line is in Base64, so that no code page or line break can damage it. */
const SCRIPT = [
  "$ErrorActionPreference = 'Stop';",
  'Get-CimInstance -ClassName Win32_Process -Property ProcessId,ParentProcessId,CreationDate,CommandLine |',
  'Where-Object CreationDate | ForEach-Object {',
  '$started = ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds();',
  '$command = [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes([string]$_.CommandLine));',
  "$_.ProcessId, $_.ParentProcessId, $started, $command -join ' ' }",
].join(' ');

/** A program's full path, since Windows looks for a bare name in the current folder first. */
const inSystem = (...file: string[]) => path.win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', ...file);
const powershell = () => inSystem('WindowsPowerShell', 'v1.0', 'powershell.exe');

/** Splits a command line into arguments by the rules of Microsoft's C runtime, which Node, Python and Rust programs follow. */
export function splitCommandLine(line: string): string[] {
  // In the program's name a backslash escapes nothing.
  const [program = ''] = line.match(/^(?:"[^"]*"?|[^ \t"])*/) ?? [];
  const words = program ? [program.replaceAll('"', '')] : [];
  let word: string | null = null;
  let isQuoted = false;
  const tokens = /(\\*)"|\\+|./gs;
  tokens.lastIndex = program.length;
  for (let match = tokens.exec(line); match; match = tokens.exec(line)) {
    const [token, backslashes] = match;
    if (backslashes !== undefined) {
      word = (word ?? '') + '\\'.repeat(backslashes.length >> 1);
      if (backslashes.length % 2 === 1) word += '"';
      else if (isQuoted && line[tokens.lastIndex] === '"') word += line[tokens.lastIndex++];
      else isQuoted = !isQuoted;
    } else if (isQuoted || (token !== ' ' && token !== '\t')) word = (word ?? '') + token;
    else if (word !== null) {
      words.push(word);
      word = null;
    }
  }
  return word === null ? words : [...words, word];
}

function parseTable(output: string): Row[] {
  const lines = [...output.matchAll(/^(\d+) (\d+) (\d+) ?(\S*)/gm)];
  const starts = new Map(lines.map(([, pid, , started]) => [pid, Number(started)]));
  return lines.map(([, pid, parent, started = '', command = '']) => {
    // Windows goes on naming a parent that has ended, whose pid may by now belong to a younger process.
    const hasParent = parent !== pid && (starts.get(parent) ?? Infinity) <= Number(started);
    // Empty for a process of the system or of another user.
    const argv = splitCommandLine(Buffer.from(command, 'base64').toString('utf8'));
    return {
      info: {
        pid: Number(pid),
        parent: hasParent ? Number(parent) : 0,
        group: Number(pid),
        session: null,
        tty: null,
        foregroundGroup: -1,
        stopped: false,
        started,
      },
      commandLine: argv.length > 0 ? { argv, accuracy: 'exact' } : null,
      isZombie: false,
    };
  });
}

export class Windows extends Snapshot implements Platform {
  readonly startTime = (ms: number) => ms;
  constructor(private readonly run: Run) {
    super();
  }

  protected async list(): Promise<Row[] | null> {
    const result = await this.run(powershell(), ['-NoProfile', '-NonInteractive', '-Command', SCRIPT], process.env);
    return result?.code === 0 ? parseTable(result.output) : null;
  }

  async listeners(): Promise<Listener[] | null> {
    const result = await this.run(inSystem('netstat.exe'), NETSTAT_ARGS, process.env);
    return result?.code === 0 ? parseNetstat(result.output) : null;
  }

  async holdersOf(ids: string[], pids: number[]): Promise<Holder[]> {
    return ids.map(holderOf).filter(({ pid }) => pids.includes(pid));
  }

  loadArgsAndEnv = async () => {};
  loadOpenFiles = async () => {};
  hasOpen = async () => false;
  environment = () => null;
  cwd = () => null;
  stream = () => null;
}
