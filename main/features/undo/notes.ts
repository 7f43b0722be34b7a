// Tells an agent what the user undid, at the end of its next prompt. Otherwise it would build on edits that are gone.
import { MAX_SEND_BYTES } from '../../../protocol/limits';
import { oneLine } from '../../../protocol/text';
import { canCarryUndoNote, firstFew, shownPath, UNDO_NOTE_START } from '../../../protocol/undo-wording';
import type { AnyPane } from '../../panes/kinds';
import { asLiteral } from '../../panes/send';
import type { NotedPrompt } from '../../panes/turn-feed';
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

export class UndoNotes {
  constructor(private readonly histories: Histories) {}

  /** Null if there is nothing to tell, or if `prompt` cannot carry the note, which then waits for the next one. */
  noteFor(pane: AnyPane, prompt = ''): string | null {
    const untold = this.untoldIn(pane, prompt);
    const note = untold.length > 0 ? noteAbout(untold) : null;
    return note && Buffer.byteLength(`${prompt}\n\n${note}`) <= MAX_SEND_BYTES ? note : null;
  }

  addTo(pane: AnyPane, text: string): NotedPrompt {
    const note = this.noteFor(pane, text);
    if (!note) return { text };
    const untold = this.untoldIn(pane, text);
    return { text: `${text.trimEnd()}\n\n${asLiteral(note, pane)}`, sent: () => this.forget(pane, untold) };
  }

  /** The user sends this prompt without the note, and no later one is to carry it. */
  drop(pane: AnyPane, prompt: string): void {
    this.forget(pane, this.untoldIn(pane, prompt));
  }

  private forget({ workspaceId }: AnyPane, undos: Entry[]): void {
    const ids = undos.map(({ id }) => id);
    if (ids.length > 0) this.histories.of(workspaceId).update(ids, { pane_to_tell: null });
  }

  private untoldIn({ id, workspaceId }: AnyPane, prompt: string): Entry[] {
    const undos = canCarryUndoNote(prompt) ? this.histories.undosOf(workspaceId) : [];
    return undos.filter(({ pane_to_tell, writes }) => pane_to_tell === id && writes.length > 0);
  }
}
