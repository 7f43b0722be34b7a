// Tells an agent what the user undid, at the end of its next prompt. Otherwise it would build on edits that are gone.
import { MAX_SEND_BYTES } from '../../../protocol/limits';
import { oneLine } from '../../../protocol/text';
import { canCarryUndoNote, firstFew, shownPath, UNDO_NOTE_START } from '../../../protocol/undo-wording';
import type { AnyPane } from '../../panes/kinds';
import { asLiteral } from '../../panes/send';
import { pathsIn } from './disk';
import type { Histories } from './histories';
import type { Entry } from './history';

const MAX_UNDOS = 20;
const PROMPT_CHARS = 80;

/** It ends with fixed text, because agents treat a final `@name` as the start of a mention. */
const ENDING =
  'The quoted paths start at the root of the repository. Read these files again before you rely on them, and do not make the undone changes again unless asked to.';

const quoted = (text: string) => JSON.stringify(shownPath(text));

function lineFor({ target, whole, prompt, writes }: Entry): string {
  const part = whole ? 'all changes' : 'some changes';
  const what = target.hunk ? `the change near line ${target.hunk.new_start}` : part;
  const turn = prompt ? ` of the turn with the prompt ${quoted(oneLine(prompt, PROMPT_CHARS))}` : '';
  return `- ${what}${turn} in ${firstFew(pathsIn(writes).map(quoted))}`;
}

function noteAbout(undos: Entry[]): string {
  const earlier = undos.length > MAX_UNDOS ? [`- and ${undos.length - MAX_UNDOS} earlier undos`] : [];
  return [UNDO_NOTE_START, ...undos.slice(-MAX_UNDOS).map(lineFor), ...earlier, ENDING].join('\n');
}

interface NotedPrompt {
  text: string;
  /** The note that `text` ends with, if any. */
  note?: string;
  /** Call this once the agent has the prompt. */
  sent(): void;
}

export class UndoNotes {
  constructor(private readonly histories: Histories) {}

  noteFor(pane: AnyPane): string | null {
    const untold = this.untoldIn(pane);
    return untold.length > 0 ? noteAbout(untold) : null;
  }

  /** `undo_note: false` drops the note. A prompt that cannot carry it, or says nothing about it, leaves it for the next. */
  addTo(
    pane: AnyPane,
    request: { text: string; undo_note?: boolean; shell?: boolean; literal?: boolean },
  ): NotedPrompt {
    const { text, undo_note, shell, literal } = request;
    const untold = this.untoldIn(pane);
    const unchanged = { text, sent: () => {} };
    if (untold.length === 0 || undo_note === undefined) return unchanged;
    if (shell || !text.trim() || !canCarryUndoNote(text)) return unchanged;
    const ids = untold.map(({ id }) => id);
    const sent = () => this.histories.of(pane.workspaceId).update(ids, { pane_to_tell: null });
    if (!undo_note) return { text, sent };
    const note = noteAbout(untold);
    // A literal prompt is escaped as a whole when it is sent.
    const noted = `${text.trimEnd()}\n\n${literal ? note : asLiteral(note, pane)}`;
    return Buffer.byteLength(noted) > MAX_SEND_BYTES ? unchanged : { text: noted, note, sent };
  }

  private untoldIn({ id, workspaceId }: AnyPane): Entry[] {
    return this.histories
      .undosOf(workspaceId)
      .filter(({ pane_to_tell, writes }) => pane_to_tell === id && writes.length > 0);
  }
}
