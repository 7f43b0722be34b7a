// Moves a chat's session to a terminal, where the agent shows the conversation itself.
import { CodemuxError } from '../../../protocol/errors';
import { compareVersions, programVersion } from '../../agents/shared/install/version';
import type { ChatPane } from '../../panes/chat/chat-pane';
import { asTerminal } from '../../panes/kinds';
import { resumableFrom } from '../../panes/resume/resumable';
import { lossesOf, type MoveParts, type PlannedMove } from './move';
import { optionsOfChoice } from './options';

export async function planMoveToTerminal(pane: ChatPane, parts: MoveParts): Promise<PlannedMove> {
  const { store, transcript, conversation } = pane.chat;
  const { session, title, chosen, draft, queue } = store.current;
  const manifest = parts.manifests.get(pane.agent);
  const program = manifest.command ?? manifest.agent;
  const dependsOnVersion = [manifest.model, ...manifest.modes].some((option) => option?.removed_in);
  const version = dependsOnVersion && (await programVersion(program, parts.launcher.loginEnvironment));
  const isRemoved = (removedIn?: string) => !!removedIn && !!version && compareVersions(version, removedIn) >= 0;
  const { args, left } = optionsOfChoice(manifest, chosen, isRemoved);

  const place = { cwd: pane.cwd, env: {} };
  const launch = { ...place, commandLine: { argv: [program, ...args], accuracy: 'exact' as const }, wrappers: [] };
  const resumable = session && title && resumableFrom(manifest, session, launch, place);
  if (!resumable) throw new CodemuxError('refused', `${pane.id} has no session yet; send a prompt first`);
  parts.refuseIfOpenElsewhere(pane.id, resumable.session);
  await parts.launcher.check({ command: resumable.command }, pane.cwd);

  const hasUnsent = draft.text.trim() !== '' || draft.images.length > 0 || queue.length > 0;
  const unsent = hasUnsent ? ['your unsent prompts, which stay in the closed chat'] : [];
  return {
    losses: lossesOf(pane.running(), [...left, ...unsent]),
    async run() {
      const terminal = asTerminal(parts.openBeside({ kind: 'terminal' }));
      // The agent would outlive a crash, and keep the session. Closing the pane waits for its end.
      void conversation.disconnect(null);
      // The offer is saved first, so that the session is never in neither pane.
      terminal.offerResume({ ...resumable, title, as_typed: true });
      // If the chat is reopened, it must not run the same session beside the terminal.
      store.change({ session: null, moved_session: session, unfinished: null });
      transcript.add({ type: 'notice', text: `This session moved to ${terminal.id}. A prompt here begins a new one.` });
      pane.tell('you moved its session', { type: 'dismissed' });
      await parts.close(pane);
      await terminal.resume(true);
      return terminal;
    },
  };
}
