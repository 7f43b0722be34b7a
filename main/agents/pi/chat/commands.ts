// Pi's built-in commands. They belong to its terminal interface, so in RPC mode Pi would send them to the model.
import * as z from 'zod';
import type { SlashCommand } from '../../../../protocol/chat';
import { commandIn } from '../../../../protocol/prompt-syntax';
import { counted } from '../../../../protocol/text';
import { Refusal, type Rpc } from './rpc';
import { idOf, type Session } from './session';

interface Command extends SlashCommand {
  /** Resolves with what to tell the user, if anything. */
  run(argument: string, rpc: Rpc, session: Session): Promise<string | null>;
}

/** These open a screen of Pi's own, or have no counterpart in RPC mode. */
const TERMINAL_ONLY = [
  ...['settings', 'scoped-models', 'login', 'logout', 'resume', 'tree', 'fork', 'import', 'copy', 'share', 'bug'],
  ...['trust', 'reload', 'hotkeys', 'changelog', 'quit'],
];

async function switchSession(rpc: Rpc, session: Session, type: string, done: string): Promise<string> {
  const { model, thinkingLevel } = await session.state();
  const { cancelled } = await rpc.call(type, {}, z.object({ cancelled: z.boolean() }));
  if (cancelled) return 'An extension cancelled this, so the session is the same.';
  // Pi goes back to its defaults, but the model and the effort were chosen for the whole chat.
  await session.choose({ model: model ? idOf(model) : undefined, effort: thinkingLevel });
  return done;
}

const COMMANDS: Command[] = [
  {
    name: 'compact',
    description: 'Compact the context',
    hint: '[instructions]',
    run: (instructions, rpc) => rpc.run('compact', { customInstructions: instructions || undefined }).then(() => null),
  },
  {
    name: 'model',
    description: 'Show or set the model',
    hint: '[provider/model]',
    async run(name, _, session) {
      if (name) await session.chooseForChat({ model: name });
      const { model } = await session.state();
      return model ? `The model is ${idOf(model)}.` : 'No model is chosen.';
    },
  },
  {
    name: 'thinking',
    description: 'Show or set the thinking level',
    hint: '[level]',
    async run(level, _, session) {
      if (session.levels.length === 0) return 'This model has no thinking levels.';
      if (level && !session.levels.includes(level)) {
        throw new Refusal(`This model has no thinking level "${level}". Its levels are: ${session.levels.join(', ')}.`);
      }
      if (level) await session.chooseForChat({ effort: level });
      return `The thinking level is ${(await session.state()).thinkingLevel}.`;
    },
  },
  {
    name: 'new',
    description: 'Start a new session',
    hint: '',
    run: (_, rpc, session) =>
      switchSession(rpc, session, 'new_session', 'A new session has begun. The model knows nothing of the above.'),
  },
  {
    name: 'clone',
    description: 'Continue in a copy of this session',
    hint: '',
    run: (_, rpc, session) => switchSession(rpc, session, 'clone', 'This chat continues in a copy of its session.'),
  },
  {
    name: 'name',
    description: "Show or set the session's name",
    hint: '[name]',
    async run(name, rpc, session) {
      if (name) await rpc.run('set_session_name', { name });
      const { sessionName } = await session.state();
      return sessionName ? `The session is named “${sessionName}”.` : 'The session has no name.';
    },
  },
  {
    name: 'session',
    description: "Show the session's file and statistics",
    hint: '',
    async run(_argument, _rpc, session) {
      const [{ sessionId }, { sessionFile, totalMessages, tokens, cost }] = [
        await session.state(),
        await session.stats(),
      ];
      const used = counted(tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output, 'token');
      return `Session ${sessionId}: ${counted(totalMessages, 'message')}, ${used}, $${cost.toFixed(2)}. File: ${sessionFile}`;
    },
  },
  {
    name: 'export',
    description: 'Export the session as HTML',
    hint: '[path]',
    async run(file, rpc) {
      if (file.endsWith('.jsonl')) throw new Refusal('A chat exports only HTML. /session names the JSONL file.');
      const { path } = await rpc.call('export_html', { outputPath: file || undefined }, z.object({ path: z.string() }));
      return `The session was exported to ${path}.`;
    },
  },
];

export const BUILT_IN_COMMANDS: SlashCommand[] = COMMANDS.map(({ run: _, ...command }) => command);

/** Runs the built-in command that a prompt names. Undefined if it names none. */
export function runBuiltIn(prompt: string, rpc: Rpc, session: Session): Promise<string | null> | undefined {
  const { name = '', args = '' } = commandIn(prompt) ?? {};
  if (TERMINAL_ONLY.includes(name) && !session.commands.some((command) => command.name === name)) {
    return Promise.resolve(`/${name} works only in a terminal. Nothing was sent to the model.`);
  }
  return COMMANDS.find((command) => command.name === name)?.run(args, rpc, session);
}
