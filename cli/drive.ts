// Typing into panes, and reading them.
import { type Command, Option } from 'commander';
import { MAX_LINE_BYTES, MAX_READ_LINES, MAX_SEND_BYTES, SEND_TOO_LONG } from '../protocol/limits';
import { spelledOut } from '../protocol/text';
import { OPTIONAL_TARGET, secondsAsMs, TARGET, wholeNumber } from './arguments';
import { by_agent, call, caller, withApp } from './call';
import { fail } from './exit';
import { readInput } from './input';
import { entryTable } from './listing';
import { JSON_OPTION, type JsonOption, present } from './output';
import { failureOf } from './turn-failure';

const DEFAULT_LINES = 80;
/** Long text is sent in parts, because a request must fit the socket's line limit and JSON can take six bytes a character. */
const PART_CHARS = Math.floor(MAX_LINE_BYTES / 8);

async function send(
  target: string,
  given: string,
  options: JsonOption & { shell?: boolean; wait?: boolean; timeout?: number; undoNote: boolean },
) {
  const { shell, wait, timeout: timeout_ms, undoNote: undo_note } = options;
  let text = given === '-' ? await readInput(MAX_SEND_BYTES, SEND_TOO_LONG) : given;
  const entry = await withApp(async (client) => {
    for (; text.length > PART_CHARS; text = text.slice(PART_CHARS)) {
      await client.call('pane.stage', { text: text.slice(0, PART_CHARS) });
    }
    return client.call('pane.send', { target, caller, by_agent, text, shell, wait, timeout_ms, undo_note });
  });
  if (entry.undo_note)
    console.error(`codemux: added to the prompt (--no-undo-note leaves it out):\n${entry.undo_note}`);
  present(options, entry, wait ? entryTable([entry]) : '');
  const failure = failureOf(entry);
  if (failure) fail(failure.message, failure.exitCode);
}

async function read(
  target: string | undefined,
  options: JsonOption & { lines: number; compact?: boolean; reply?: boolean },
): Promise<void> {
  if (options.reply) {
    const reply = await call('pane.reply', { target, caller });
    return present(options, reply, spelledOut(reply.text));
  }
  const screen = await call('pane.text', { target, caller, lines: options.lines, compact: options.compact });
  present(options, screen, screen.text);
  if (options.lines > MAX_READ_LINES)
    console.error(`codemux: cut to the last ${MAX_READ_LINES} lines, which is the limit`);
}

export function addDrivingCommands(program: Command): void {
  program
    .command('send')
    .description('paste a prompt into an agent, and press Enter')
    .argument('<target>', TARGET)
    .argument('<text>', 'the prompt, or - for standard input')
    .option('--shell', 'run a command in a pane that has no agent')
    .option(
      '--wait',
      'wait for the turn or command; exit 0 if it finished, 1 if it failed or was interrupted, 4 if it needs the user',
    )
    .option('--no-undo-note', 'do not tell the agent what was undone since its last prompt')
    .option('--timeout <seconds>', 'with --wait, then exit 3', secondsAsMs)
    .option(...JSON_OPTION)
    .action(send);
  program
    .command('keys')
    .description('press keys')
    .argument('<target>', TARGET)
    .argument('<keys...>', 'named as tmux names them: Enter, Escape, C-c, y')
    .option(...JSON_OPTION)
    .action(async (target: string, keys: string[], options: JsonOption) => {
      present(options, await call('pane.keys', { target, caller, by_agent, keys }));
    });
  program
    .command('read')
    .description("print a pane's last lines")
    .argument('[target]', OPTIONAL_TARGET)
    .option('--lines <n>', 'how many', wholeNumber(1), DEFAULT_LINES)
    .option('--compact', 'tidy them for a phone: no rules, boxes or footers, and at most 3,000 characters')
    .addOption(new Option('--reply', "print the agent's last reply instead, whole").conflicts(['lines', 'compact']))
    .option(...JSON_OPTION)
    .action(read);
  program
    .command('focus')
    .description('show a pane in the window')
    .argument('[target]', OPTIONAL_TARGET)
    .option(...JSON_OPTION)
    .action(async (target: string | undefined, options: JsonOption) => {
      present(options, await call('pane.focus', { target, caller }));
    });
}
