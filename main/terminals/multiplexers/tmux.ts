// tmux tells which panes each client shows, and takes input for a pane directly.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { newId } from '../../system/ids';
import { argvOf } from '../../system/processes';
import { commandOf, type InnerTerminal, type Keyboard, type Multiplexer, type RunCommand } from './multiplexer';

const CLIENT_FIELDS = ['client_pid', 'window_id', 'client_readonly', 'prefix', 'prefix2'] as const;
/** The title is last, since it may hold the separator. */
const PANE_FIELDS = [
  ...['window_id', 'pane_id', 'pane_pid', 'pane_active', 'window_zoomed_flag'],
  ...['pane_in_mode', 'pane_input_off', 'pane_title'],
] as const;

const WORKSPACE_VARIABLES = ['CODEMUX_PORT', 'CODEMUX_ROOT'];

const formatOf = (kind: string, fields: readonly string[]) => [kind, ...fields.map((name) => `#{${name}}`)].join('|');

function rowsIn<Field extends string>(output: string, kind: string, fields: readonly Field[]) {
  return output
    .split('\n')
    .map((line) => line.split('|'))
    .filter(([first]) => first === kind)
    .map(([, ...values]) => {
      const last = values.splice(fields.length - 1).join('|');
      return Object.fromEntries(fields.map((name, index) => [name, values[index] ?? last])) as Record<Field, string>;
    });
}

/** The client's -L or -S, which come before its command. */
export function socketArgs(argv: string[]): string[] {
  const options = Object.fromEntries([...'cfLST'].map((short) => [short, { type: 'string', short } as const]));
  const { tokens } = parseArgs({ args: argv.slice(1), options, strict: false, tokens: true });
  const command = tokens.findIndex(({ kind }) => kind !== 'option');
  return tokens
    .slice(0, command === -1 ? undefined : command)
    .flatMap((token) =>
      token.kind === 'option' && /^[LS]$/.test(token.name) ? [`-${token.name}`, token.value ?? ''] : [],
    );
}

/** The character that a tmux key name stands for: a control character for `C-b`, and a backtick for a backtick. */
function characterOf(key: string): string[] {
  const control = key.match(/^C-(.|Space)$/)?.[1]?.replace('Space', '@');
  if (control) return [String.fromCharCode(control.charCodeAt(0) & 0x1f)];
  return key.length === 1 ? [key] : [];
}

/**
 * A buffer is pasted into one pane and no other. Keys would depend on the active pane, a pending prefix,
 * the command prompt, key bindings and `synchronize-panes`.
 */
function keyboardOf(tmux: RunCommand, pane: string): Keyboard {
  async function write(text: string, ...flags: string[]): Promise<void> {
    const buffer = newId('codemux');
    await tmux(
      ['load-buffer', '-b', buffer, '-', ';', 'paste-buffer', '-d', '-r', ...flags, '-b', buffer, '-t', pane],
      text,
    );
  }
  return {
    // tmux creates no buffer for empty text, so pasting it would fail.
    paste: async (text) => void (text && (await write(text, '-p'))),
    pressEnter: () => write('\r'),
  };
}

/**
 * Makes each new session take these variables from its client, and not from the workspace that started the server.
 * `options` has the server's `update-environment`.
 */
async function passWorkspaceVariables(tmux: RunCommand, options: string): Promise<void> {
  const missing = WORKSPACE_VARIABLES.filter(
    (name) => !new RegExp(`^update-environment.* ${name}$`, 'm').test(options),
  );
  if (missing.length > 0)
    await tmux(['set-option', '-ga', 'update-environment', ` ${missing.join(' ')}`]).catch(() => {});
}

/** The server keeps the command line of the client that started it, unless the system lets it rename itself. */
const isTmux = ([program = '']: string[]) => /^tmux(:|$)/.test(path.basename(program));

export const tmux: Multiplexer = {
  isServer: isTmux,
  isClient: isTmux,

  async shownBy(client) {
    // Without -u, tmux replaces what is not ASCII unless the locale is UTF-8.
    const run = await commandOf(client, ['-u', ...socketArgs(argvOf(client.pid))]);
    const output = await run([
      ...['list-clients', '-F', formatOf('client', CLIENT_FIELDS), ';'],
      ...['list-panes', '-a', '-F', formatOf('pane', PANE_FIELDS), ';'],
      ...['show-options', '-g', 'update-environment'],
    ]);
    await passWorkspaceVariables(run, output);
    const attached = rowsIn(output, 'client', CLIENT_FIELDS).find((row) => Number(row.client_pid) === client.pid);
    if (!attached) return [];
    const panes = rowsIn(output, 'pane', PANE_FIELDS).filter(
      (row) => row.window_id === attached.window_id && (row.pane_active === '1' || row.window_zoomed_flag !== '1'),
    );
    const isReadOnly = attached.client_readonly === '1';
    // A window that several sessions share is listed once for each.
    return [...new Map(panes.map((row) => [row.pane_id, row])).values()].map(
      (row): InnerTerminal => ({
        pid: Number(row.pane_pid),
        focused: row.pane_active === '1',
        title: row.pane_title,
        keyboard: keyboardOf(run, row.pane_id),
        obstacle:
          (isReadOnly && 'tmux is attached read-only') ||
          (row.pane_input_off === '1' && 'input to that tmux pane is turned off') ||
          // In a mode, tmux would paste without brackets, and each line would be sent by itself.
          (row.pane_in_mode !== '0' && 'tmux is in copy mode or shows a list; leave it with q') ||
          undefined,
        prefixes: [attached.prefix, attached.prefix2].flatMap(characterOf),
      }),
    );
  },
};
