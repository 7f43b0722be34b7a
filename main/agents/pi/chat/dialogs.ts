// The dialogs of Pi's extensions, as questions. Pi has no approvals or questions of its own.
import * as z from 'zod';
import { ALLOW, CANCEL, DENY } from '../../../../protocol/choices';
import { MAX_ANSWER_CHARS } from '../../../../protocol/limits';
import type { Answer, Asking, Choice } from '../../../../protocol/questions';
import type { ChatEvent, DriverContext } from '../../shared/chat/driver';
import type { Message } from '../../shared/chat/messages';
import { numberedChoices } from '../../shared/choices';
import { plainText } from './content';
import type { Rpc } from './rpc';

const KEEP: Choice = { id: 'keep', label: 'Keep as it is', secondary: true };
const EMPTY: Choice = { id: 'empty', label: 'Leave empty', secondary: true };
const CANCELLED = { cancelled: true };
/** A question closes this long before its dialog times out, so that an answer that was accepted still reaches Pi. */
const DELIVERY_MS = 250;

const common = { id: z.string(), title: plainText.catch(''), timeout: z.number().positive().nullable().catch(null) };
const optionalText = z.string().catch('');
const dialogSchema = z.discriminatedUnion('method', [
  z.object({ ...common, method: z.literal('confirm'), message: plainText.catch('') }),
  z.object({ ...common, method: z.literal('select'), options: z.array(z.coerce.string()) }),
  z.object({ ...common, method: z.literal('input'), placeholder: plainText.catch('') }),
  z.object({ ...common, method: z.literal('editor'), prefill: optionalText }),
]);
export type Dialog = z.infer<typeof dialogSchema>;

/** Undefined for what needs no answer, such as a widget or a title. */
export const dialogIn = (event: Message): Dialog | undefined => dialogSchema.safeParse(event).data;

const bodyOf = (text: string): Pick<Asking, 'body'> => (text.trim() ? { body: { format: 'text', text } } : {});

function askingOf(dialog: Dialog): Asking {
  // Only a confirmation has a message, so the other dialogs put whole commands in their titles.
  const [heading = '', ...rest] = dialog.title.trim().split('\n');
  const text = heading || 'An extension asks';
  const more = (detail: string) => bodyOf([rest.join('\n').replace(/^\n+/, ''), detail].filter(Boolean).join('\n\n'));
  switch (dialog.method) {
    case 'confirm': {
      const choices = [
        { ...ALLOW, label: 'Yes' },
        { ...DENY, label: 'No' },
      ];
      return { kind: 'permission', text, ...more(dialog.message), choices };
    }
    case 'select': {
      const choices = numberedChoices(dialog.options.map((option) => plainText.parse(option)));
      // Pi's own example of a permission gate is such a list.
      return { kind: 'choice', text, ...more(''), choices: [...choices, CANCEL], user_only: true };
    }
    case 'input':
      return { kind: 'text', text, ...more(dialog.placeholder), choices: [EMPTY, CANCEL] };
    case 'editor': {
      const { prefill } = dialog;
      const shown = prefill.length > MAX_ANSWER_CHARS ? more(prefill) : { ...more(''), prefill };
      return { kind: 'text', text, ...shown, choices: [prefill ? KEEP : EMPTY, CANCEL] };
    }
  }
}

function responseTo(dialog: Dialog, { choices: [choice], text }: Answer): object {
  if (dialog.method === 'confirm') return { confirmed: choice === ALLOW.id };
  if (choice === CANCEL.id) return CANCELLED;
  if (dialog.method === 'select') return { value: dialog.options[Number(choice) - 1] };
  return { value: text ?? (dialog.method === 'editor' ? dialog.prefill : '') };
}

interface OpenDialog {
  dialog: Dialog;
  opening: ChatEvent;
  timer: NodeJS.Timeout | undefined;
}

export class Dialogs {
  private readonly open = new Map<string, OpenDialog>();

  constructor(
    private readonly emit: DriverContext['emit'],
    private readonly rpc: Rpc,
    private readonly onClosed: () => void,
  ) {}

  get areOpen(): boolean {
    return this.open.size > 0;
  }

  /** Pi tells only when its last dialog has closed, so each one's time-out is kept here too. */
  add(dialog: Dialog, callId: string | undefined): void {
    const { id, timeout } = dialog;
    const timer = timeout ? setTimeout(() => this.withdraw(id), timeout) : undefined;
    const call = callId ? { id: callId } : undefined;
    const expiresAt = timeout ? Math.round(Date.now() + timeout - DELIVERY_MS) : undefined;
    const opening: ChatEvent = { type: 'requestOpened', id, asking: askingOf(dialog), call, expiresAt };
    this.open.set(id, { dialog, opening, timer });
    this.emit(opening);
  }

  /** A new turn clears the pane's Needs you, but a dialog from between the turns still waits. */
  askAgain(): void {
    for (const { opening } of this.open.values()) this.emit(opening);
  }

  answer(id: string, answer: Answer): void {
    const dialog = this.open.get(id)?.dialog;
    if (dialog) this.close(id, responseTo(dialog, answer));
  }

  withdrawAll(): void {
    for (const id of this.open.keys()) this.withdraw(id);
  }

  private withdraw(id: string): void {
    this.emit({ type: 'requestWithdrawn', id });
    this.close(id, CANCELLED);
  }

  private close(id: string, response: object): void {
    clearTimeout(this.open.get(id)?.timer);
    this.open.delete(id);
    this.rpc.send({ type: 'extension_ui_response', id, ...response });
    this.onClosed();
  }
}
