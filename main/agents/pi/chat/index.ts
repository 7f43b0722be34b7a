// Pi as a chat, through `pi --mode rpc`.
import type { DriverContext, StartDriver } from '../../shared/chat/driver';
import { BUILT_IN_COMMANDS } from './commands';
import { Conversation } from './conversation';
import { extensionArguments } from './extension';
import { Refusal, Rpc } from './rpc';
import { Session } from './session';
import { trustArguments } from './trust';

export const startChat: StartDriver = async (context) => {
  const { program, args, env, resume, label } = context;
  // Unlike `--session`, this never stops to ask, and begins a new session if the old one is gone.
  const child = context.spawn(
    program,
    [...args, ...extensionArguments(context), ...trustArguments(context), ...(resume ? ['--session-id', resume] : [])],
    env,
  );
  const rpc: Rpc = new Rpc(context, child, (event) => conversation.take(event));
  const session = new Session(context, rpc, BUILT_IN_COMMANDS);
  const conversation = new Conversation(context, rpc, session);
  await prepare(context, session).catch((error: Error) => {
    throw new Error(conversation.earlyDialogs.blame() ?? error.message);
  });
  conversation.started();

  return {
    prompt: (prompt) => conversation.prompt(prompt),
    steer: (prompt) => conversation.steer(prompt),
    answer: (id, answer) => conversation.dialogs.answer(id, answer),
    interrupt: () => conversation.interrupt(),
    // Pi has no background commands.
    stop: async () => false,
    configure: (choice) => session.choose(choice).then(() => session.refreshOptions()),
    close() {
      rpc.end(`${label} was closed.`);
      conversation.dialogs.withdrawAll();
    },
  };
};

async function prepare({ label, resume, model, effort, emit }: DriverContext, session: Session): Promise<void> {
  const { messageCount } = await session.state();
  await session.refreshOptions();
  if (session.models.length === 0) {
    throw new Error(`${label} is not signed in. Run \`pi\` in a terminal and use /login, then retry.`);
  }
  if (resume && messageCount === 0) {
    emit({ type: 'notice', text: `${label} has no messages of this session, so a new one begins.` });
  }
  await session.choose({ model: model ?? undefined, effort: effort ?? undefined }).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    emit({ type: 'notice', text: error.message });
  });
  await Promise.all([session.refreshOptions(), session.refreshUsage()]);
}
