// Codex as a chat, through `codex app-server`.
import * as z from 'zod';
import { version } from '../../../../package.json';
import type { DriverContext, StartDriver } from '../../shared/chat/driver';
import { Rpc, RpcError } from '../rpc';
import { Choices, modelsSchema, settingsSchema } from './choices';
import { Conversation } from './conversation';
import { howToSignIn } from './failures';
import { SlashCommands } from './slash-commands';
import { Unreported } from './unreported';

const accountSchema = z.object({ account: z.unknown(), requiresOpenaiAuth: z.boolean() });
const openedSchema = settingsSchema.extend({ thread: z.object({ id: z.string(), path: z.string().nullish() }) });
const configurationSchema = z.object({ config: z.object({ model: z.string().nullish() }) });

/** Matches Codex's errors for a thread whose file is missing, or is damaged, for example by a power cut. */
const THREAD_GONE = /no rollout found|failed to read session metadata|thread not found|invalid (thread|session) id/i;

export const startChat: StartDriver = async (context) => {
  const rpc = new Rpc(context, context.spawn(context.program, context.args, context.env));
  const clientInfo = { name: 'codemux', title: 'Codemux', version };
  // Background terminals and plan mode are behind this capability.
  await rpc.call('initialize', { clientInfo, capabilities: { experimentalApi: true } }, z.unknown());
  rpc.notify('initialized');

  const { account, requiresOpenaiAuth } = await rpc.call('account/read', {}, accountSchema);
  if (requiresOpenaiAuth && !account) throw new Error(howToSignIn(context.label));

  const [{ thread, ...settings }, models, configuration] = await Promise.all([
    openThread(rpc, context),
    // Go on without the list of models if this call fails: the list is only a convenience, and may need the network.
    rpc.call('model/list', {}, modelsSchema).catch(() => ({ data: [] })),
    rpc.call('config/read', { cwd: context.cwd }, configurationSchema).catch(() => null),
  ]);
  const own = context.resume && context.mode ? await configuredSettings(rpc, context) : settings;
  const { model, reasoningEffort } = settings;
  const choices = new Choices(context, { ...own, model, reasoningEffort }, models.data, configuration?.config.model);
  const conversation = new Conversation(context, rpc, thread.id, choices);
  const commands = new SlashCommands(context, rpc, conversation, choices, startOver);
  let unreported = new Unreported(context.emit, thread);
  rpc.listener = {
    notified(method, params) {
      if (method === 'skills/changed') void commands.list();
      unreported.notified(method, params);
      conversation.notified(method, params);
    },
    requested: (...request) => conversation.requested(...request),
  };
  await commands.list();

  async function startOver(): Promise<void> {
    const { thread } = await openThread(rpc, { ...context, resume: null });
    unreported.close();
    unreported = new Unreported(context.emit, thread);
    conversation.moveTo(thread.id);
  }

  return {
    prompt: (prompt) => commands.prompt(prompt),
    steer: (prompt) =>
      conversation.turns.steer(commands.inputOf(prompt)).then(
        () => true,
        () => false,
      ),
    answer: (id, answer) => conversation.answer(id, answer),
    interrupt: () => conversation.interrupt(),
    stop: (id) => conversation.stop(id),
    configure: async (choice) => choices.configure(choice),
    close() {
      unreported.close();
      rpc.end(`${context.label} was closed.`);
    },
  };
};

/** Sets no approval or sandbox policy, so that the user's own configuration applies. */
async function openThread(rpc: Rpc, { resume, cwd, label, emit }: DriverContext) {
  try {
    if (resume) return await rpc.call('thread/resume', { threadId: resume, cwd, excludeTurns: true }, openedSchema);
  } catch (error) {
    if (!(error instanceof RpcError && THREAD_GONE.test(error.message))) throw error;
    emit({ type: 'notice', text: `${label} no longer has this session, so a new one begins.` });
  }
  return rpc.call('thread/start', { cwd }, openedSchema);
}

/** A resumed thread has the mode that it last ran in. Only a new thread shows what the user has configured. */
async function configuredSettings(rpc: Rpc, { cwd }: DriverContext) {
  const { thread, ...settings } = await rpc.call('thread/start', { cwd, ephemeral: true }, openedSchema);
  await rpc.call('thread/unsubscribe', { threadId: thread.id }, z.unknown());
  return settings;
}
