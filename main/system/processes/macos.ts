// macOS: `ps` for the table, `osascript` for exact arguments and variables, and `lsof` for folders and streams.
import { batched } from './batch';
import type { CommandLine } from './command-line';
import { type ArgsAndEnv, osascriptArguments, parseOsascript } from './macos-arguments';
import { LSOF_ARGS, NETSTAT_ARGS, parseHolders, parseNetstat } from './macos-sockets';
import type { Holder, Listener, Platform } from './platform';
import type { Run } from './run';
import { type Row, Snapshot } from './snapshot';

/** A fixed environment, because the tools' output depends on the locale and the time zone. */
const BASE_ENV = { PATH: '/usr/bin:/bin:/usr/sbin:/sbin', TZ: 'UTC0', LANG: 'C' };
/** Without a UTF-8 character type, ps garbles arguments that are not ASCII. */
const PS_ENV = { ...BASE_ENV, LC_CTYPE: 'en_US.UTF-8' };

const columns = (...names: string[]) => names.flatMap((name) => ['-o', `${name}=`]);
const TABLE = ['-A', '-ww', ...columns('pid', 'ppid', 'pgid', 'tpgid', 'tty', 'stat', 'lstart', 'args')];
const TABLE_LINE = /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +(\S+) +(\S+) +\w{3} (\w{3} +\d+ [\d:]{8} \d{4}) *(.*)$/gm;

const LSOF_ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' };

interface MacRow extends Row {
  /** The arguments as ps prints them, joined by spaces. */
  command: string;
  /** Carried over from table to table for as long as the process runs the same command. */
  details: Partial<ArgsAndEnv> & { files?: Map<string, string> };
}

function splitAtSpaces(args: string): CommandLine | null {
  // ps gives only the program's name, in brackets, when it cannot read the arguments.
  const argv = /^\(.*\)$/.test(args) ? null : args.match(/[^ ]+/g);
  // Each zero byte after a title has become a space.
  return argv && { argv, accuracy: args.endsWith('  ') ? 'overwritten' : 'split' };
}

function parseTable(output: string): MacRow[] {
  return [...output.matchAll(TABLE_LINE)].map(([, pid, parent, group, foreground, tty, state, start, args = '']) => ({
    info: {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: null,
      tty: tty?.startsWith('?') ? null : `/dev/${tty}`,
      // A process without a terminal has 0 here.
      foregroundGroup: Number(foreground) || -1,
      stopped: state?.[0] === 'T',
      started: String(Date.parse(`${start} UTC`) / 1000),
    },
    isZombie: state?.[0] === 'Z',
    command: args.trimEnd(),
    commandLine: splitAtSpaces(args),
    details: {},
  }));
}

/** ps joins the variables with spaces, so a value runs up to the next word that looks like an assignment. */
function parseEnvironment(text: string): Record<string, string> {
  const assignments = text.matchAll(/ ([A-Za-z_]\w*)=(.*?)(?= [A-Za-z_]\w*=|$)/g);
  return Object.fromEntries([...assignments].map(([, name, value]) => [name, value]));
}

/** In the C locale, lsof writes each byte that is not printable ASCII as an escape. */
function unescapePath(name: string): string {
  const bytes = name.replace(/\\x([\da-f]{2})|\\([bfnrt\\])/g, (_, hex, letter) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (LSOF_ESCAPES[letter] ?? letter),
  );
  return Buffer.from(bytes, 'latin1').toString('utf8');
}

/** Each line is one field: `p` starts a process, `f` names a descriptor, and `n` is its path. */
function parseOpenFiles(output: string): Map<number, Map<string, string>> {
  const processes = new Map<number, Map<string, string>>();
  let files = new Map<string, string>();
  let descriptor = '';
  for (const line of output.split('\n')) {
    const value = line.slice(1);
    if (line[0] === 'p') {
      files = new Map();
      processes.set(Number(value), files);
    } else if (line[0] === 'f') descriptor = value;
    else if (line[0] === 'n') files.set(descriptor, unescapePath(value));
  }
  return processes;
}

export class MacOS extends Snapshot<MacRow> implements Platform {
  readonly startTime = (seconds: number) => seconds * 1000;
  constructor(private readonly run: Run) {
    super();
  }

  protected async list(): Promise<MacRow[] | null> {
    const result = await this.run('ps', TABLE, PS_ENV);
    if (result?.code !== 0) return null;
    return parseTable(result.output).map((row) => {
      const before = this.rows.get(row.info.pid);
      const isUnchanged = before?.info.started === row.info.started && before.command === row.command;
      return isUnchanged ? { ...row, details: before.details } : row;
    });
  }

  /** Reads each process only once, since its arguments and environment are those from its start. */
  async loadArgsAndEnv(pids: number[]): Promise<void> {
    const missing = pids.filter((pid) => this.living(pid) && !this.environment(pid));
    if (missing.length > 0) await this.readArgsAndEnv(missing);
  }

  async loadOpenFiles(pids: number[]): Promise<void> {
    const living = pids.filter((pid) => this.living(pid));
    if (living.length > 0) await this.readOpenFiles(living);
  }

  async hasOpen(pid: number, file: string): Promise<boolean> {
    const result = await this.run('lsof', ['-n', '-P', '-w', '-p', String(pid), '-Ffn'], BASE_ENV);
    return [
      ...(parseOpenFiles(result?.output ?? '')
        .get(pid)
        ?.values() ?? []),
    ].includes(file);
  }

  async listeners(): Promise<Listener[] | null> {
    const result = await this.run('netstat', NETSTAT_ARGS, BASE_ENV);
    return result?.code === 0 ? parseNetstat(result.output) : null;
  }

  async holdersOf(ids: string[], pids: number[]): Promise<Holder[]> {
    const result = await this.run('lsof', LSOF_ARGS, BASE_ENV);
    return parseHolders(result?.output ?? '').filter(({ id, pid }) => ids.includes(id) && pids.includes(pid));
  }

  override commandLine(pid: number): CommandLine | null {
    const row = this.living(pid);
    return row?.details.commandLine ?? row?.commandLine ?? null;
  }

  environment(pid: number): Record<string, string> | null {
    return this.living(pid)?.details.environment ?? null;
  }

  cwd(pid: number): string | null {
    return this.living(pid)?.details.files?.get('cwd') ?? null;
  }

  stream(pid: number, fd: number): string | null {
    return this.living(pid)?.details.files?.get(String(fd)) ?? null;
  }

  private readonly readArgsAndEnv = batched(async (pids) => {
    const rows = pids.flatMap((pid) => this.rows.get(pid) ?? []).filter((row) => !row.details.environment);
    if (rows.length === 0) return;
    const result = await this.run('osascript', osascriptArguments(rows.map((row) => row.info.pid)), BASE_ENV);
    const exact = parseOsascript(result?.output ?? '');
    for (const row of rows) Object.assign(row.details, exact.get(row.info.pid));
    const rest = rows.filter((row) => !row.details.environment);
    if (rest.length > 0) await this.readEnvironmentsFromPs(rest);
  });

  // ps and lsof exit with 1 when a process has gone meanwhile, and what they print of the others still holds.

  /** The fallback for a managed Mac that forbids osascript. */
  private async readEnvironmentsFromPs(rows: MacRow[]): Promise<void> {
    const pids = rows.map((row) => row.info.pid).join();
    const result = await this.run('ps', ['-E', '-ww', '-p', pids, ...columns('pid', 'args')], PS_ENV);
    for (const [, pid, line = ''] of result?.output.matchAll(/^ *(\d+) (.*)$/gm) ?? []) {
      const row = rows.find(({ info }) => info.pid === Number(pid));
      // The variables follow the arguments, with nothing to mark where.
      if (row && line.startsWith(row.command))
        row.details.environment = parseEnvironment(line.slice(row.command.length));
    }
  }

  private readonly readOpenFiles = batched(async (pids) => {
    const args = ['-n', '-P', '-w', '-a', '-p', pids.join(), '-d', 'cwd,0,1,2', '-Ffn'];
    const result = await this.run('lsof', args, BASE_ENV);
    for (const [pid, files] of parseOpenFiles(result?.output ?? '')) {
      const row = this.rows.get(pid);
      if (row) row.details.files = files;
    }
  });
}
