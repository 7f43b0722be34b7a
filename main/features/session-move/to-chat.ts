// Moves a terminal's session to a chat, whose transcript begins with the conversation so far.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChatItem } from '../../../protocol/chat';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { type Reading, readConversation } from '../../agents/history';
import type { Choice } from '../../agents/shared/chat/driver';
import type { Message } from '../../agents/shared/history';
import { checkTaken } from '../../panes/chat/options';
import { type AnyPane, asChat } from '../../panes/kinds';
import type { Resumable } from '../../panes/resume/resumable';
import { runningInPanes } from '../../panes/running';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { isRecent, lacksReply } from '../../panes/terminal/unwritten-reply';
import { until, waitLimits } from '../../panes/wait';
import { lastResult } from '../../status/state';
import { newId } from '../../system/ids';
import { descendantsOf, endProcesses } from '../../system/processes';
import { lossesOf, type MoveParts, type PlannedMove } from './move';
import { choiceOfLaunch } from './options';

const READ_AGAIN_MS = 200;
const ENDS_WITHIN_MS = 10_000;

function itemOf({ role, text, tool, at }: Message): ChatItem {
  const id = newId();
  if (role === 'user') return { id, at, type: 'user', text, images: [] };
  if (role === 'assistant') return { id, at, type: 'assistant', text };
  // The transcripts are read without the calls' outcomes, so a card would claim one that is not known.
  return { id, at, type: 'notice', text: asTitle([tool, text].filter(Boolean).join(': ')) };
}

/** Ending the agent before it has written its last reply would lose that reply, so this waits for it. */
async function withLastReply(pane: TerminalPane, read: () => Promise<Reading>) {
  const [result, since] = [lastResult(pane.state), pane.sessions.all.at(-1)?.since ?? 0];
  for (; ; await sleep(READ_AGAIN_MS)) {
    const reading = await read();
    const isLacking = lacksReply(reading.messages, result, since);
    if (!isLacking || !isRecent(result)) return { ...reading, isLacking };
  }
}

async function endAgent(pane: TerminalPane, session: string): Promise<void> {
  const process = pane.agentProcess;
  if (process) await endProcesses([process, ...descendantsOf(process.pid)]);
  const limits = waitLimits(new AbortController().signal, ENDS_WITHIN_MS);
  await until(
    pane.updated,
    () => !pane.holdsSession(session),
    limits,
    () => 'the agent in the terminal did not end',
  );
}

/** Rejects unless the chat's agent has started, with this model and mode. */
async function startChat(pane: AnyPane, { session, title, cwd }: Resumable, messages: Message[], choice: Choice) {
  const { store, transcript, conversation } = asChat(pane);
  for (const message of messages) transcript.put(itemOf(message));
  transcript.add({ type: 'notice', text: 'This session moved here from a terminal.' });
  transcript.settle([]);
  const chosen = { model: choice.model ?? null, mode: choice.mode ?? null, effort: null };
  const firstPrompt = messages.find(({ role }) => role === 'user')?.text ?? '';
  store.change({ session, title: title ?? asTitle(firstPrompt), chosen });
  await pane.start({ cwd });
  if (!(await conversation.connect().ready)) throw new Error(pane.state.result?.text ?? 'its agent ended');
  checkTaken(store.current, chosen);
}

export async function planMoveToChat(pane: TerminalPane, parts: MoveParts): Promise<PlannedMove> {
  const { launcher, manifests } = parts;
  const { resumable } = pane;
  if (!resumable) throw new CodemuxError('refused', `${pane.id} has no session yet; send a prompt first`);
  const { agent, session, cwd } = resumable;
  parts.refuseIfOpenElsewhere(pane.id, session);
  const manifest = manifests.get(agent);
  const { content } = await launcher.check({ chat: agent }, cwd);
  // The transcript is looked for with the variables that the chat's agent will have, which may not be the terminal's.
  const { env } = await launcher.agentShell.inspect([], { cwd, env: await launcher.environmentFor(pane) });
  const read = () => readConversation(agent, session, { env, argv: [], cwd });
  const before = await withLastReply(pane, read);
  if (before.messages.length === 0) {
    const cause = `${manifest.label} has no transcript of this session in the folder where a chat would look for it`;
    throw new CodemuxError('not_found', `${cause}; continue it in its terminal`);
  }

  // Until this agent has had a prompt, the mode in the transcript may be that of an earlier launch.
  const hadPrompt = typeof pane.state.session?.opening === 'string';
  const choiceAfter = ({ mode }: Reading) =>
    choiceOfLaunch(manifest, resumable, env, hadPrompt || mode !== before.mode ? mode : null);
  const unwritten = before.isLacking ? [`the last reply, which is not in ${manifest.label}’s transcript`] : [];
  // A multiplexer's pane shows more than this agent, so it stays open.
  const staysOpen = pane.terminal.inner.current !== null;
  const jobs = staysOpen ? [] : await runningInPanes([pane]);
  const others = jobs.filter((_, index) => index !== jobs.indexOf(manifest.label ?? ''));
  const { monitoring } = pane.view().status;
  return {
    losses: lossesOf(
      [...others, ...(monitoring ? [monitoring.reason] : [])],
      [...choiceAfter(before).left, ...unwritten],
    ),
    async run() {
      let chat: AnyPane | undefined;
      try {
        await endAgent(pane, session);
        // An agent may write more as it ends, such as its mode.
        const last = await read();
        // The chat gets its session in the step that opens it, so that a crash leaves no empty chat.
        chat = parts.openBeside(content);
        const started = startChat(chat, resumable, last.messages, choiceAfter(last).choice);
        pane.declineResume();
        await started;
        pane.tell('you moved its session', { type: 'dismissed' });
      } catch (error) {
        if (chat && !chat.closed) {
          asChat(chat).store.change({ session: null, moved_session: session });
          await parts.close(chat);
        }
        pane.offerResume(resumable);
        const cause = `the chat did not start (${messageOf(error)})`;
        throw new CodemuxError('unavailable', `${cause}; the session is on offer in ${pane.id}, so resume it there`);
      }
      if (!staysOpen && !pane.closed) await parts.close(pane);
      return chat;
    },
  };
}
