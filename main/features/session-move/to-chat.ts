// Moves a terminal's session to a chat, whose transcript begins with the conversation so far.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChatItem } from '../../../protocol/chat';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { readConversation } from '../../agents/history';
import type { Choice } from '../../agents/shared/chat/driver';
import type { Message } from '../../agents/shared/history';
import { checkTaken } from '../../panes/chat/options';
import { type AnyPane, asChat } from '../../panes/kinds';
import type { Resumable } from '../../panes/resume/resumable';
import { runningInPanes } from '../../panes/running';
import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { lastResult } from '../../status/state';
import { newId } from '../../system/ids';
import { descendantsOf, endProcesses } from '../../system/processes';
import { lossesOf, type MoveParts, type PlannedMove } from './move';
import { choiceOfLaunch } from './options';

const SAVES_WITHIN_MS = 10_000;

function itemOf({ role, text, tool, at }: Message): ChatItem {
  const id = newId();
  if (role === 'user') return { id, at, type: 'user', text, images: [] };
  if (role === 'assistant') return { id, at, type: 'assistant', text };
  // The transcripts are read without the calls' outcomes, so a card would claim one that is not known.
  return { id, at, type: 'notice', text: asTitle([tool, text].filter(Boolean).join(': ')) };
}

/** An agent may report the end of its turn before it has written the reply, which ending it now would lose. */
async function lastReplySaved(pane: TerminalPane, conversation: () => Promise<Message[]>): Promise<void> {
  const deadline = (lastResult(pane.state)?.at ?? 0) + SAVES_WITHIN_MS;
  while (Date.now() < deadline && (await conversation()).at(-1)?.role !== 'assistant') await sleep(200);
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
  const manifest = manifests.get(agent);
  const { content } = await launcher.check({ chat: agent }, cwd);
  // The transcript is looked for with the variables that the chat's agent will have, which may not be the terminal's.
  const { env } = await launcher.agentShell.inspect([], { cwd, env: await launcher.environmentFor(pane) });
  const conversation = async () => (await readConversation(agent, { id: session }, env)) ?? [];
  await lastReplySaved(pane, conversation);
  if ((await conversation()).length === 0) {
    const cause = `${manifest.label} has no transcript of this session in the folder where a chat would look for it`;
    throw new CodemuxError('not_found', `${cause}; continue it in its terminal`);
  }

  const { choice, left } = choiceOfLaunch(manifest, resumable, env);
  // A multiplexer's pane shows more than this agent, so it stays open.
  const staysOpen = pane.terminal.inner.current !== null;
  const jobs = staysOpen ? [] : await runningInPanes([pane]);
  const others = jobs.filter((_, index) => index !== jobs.indexOf(manifest.label ?? ''));
  const { monitoring } = pane.view().status;
  return {
    losses: lossesOf([...others, ...(monitoring ? [monitoring.reason] : [])], left),
    async run() {
      const chat = parts.openBeside(content);
      try {
        const process = pane.agentProcess;
        if (process) await endProcesses([process, ...descendantsOf(process.pid)]);
        await startChat(chat, resumable, await conversation(), choice);
      } catch (error) {
        asChat(chat).store.change({ session: null });
        await parts.close(chat);
        pane.offerResume(resumable);
        const cause = `the chat did not start (${messageOf(error)})`;
        throw new CodemuxError('unavailable', `${cause}; the session is on offer in ${pane.id}, so resume it there`);
      }
      pane.declineResume();
      pane.tell('you moved its session', { type: 'dismissed' });
      if (!staysOpen) await parts.close(pane);
      return chat;
    },
  };
}
