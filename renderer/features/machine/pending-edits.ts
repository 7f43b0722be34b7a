// Edits of typed text that the core has not confirmed. They are sent after a pause in the typing, and again when a lost
// connection is back. If the page closes first, they stay in the browser's storage for the next page to send.
import { fingerprint, mergeEdit } from '../../../protocol/edits';
import { MAX_LINE_BYTES } from '../../../protocol/limits';
import { type Machine, perMachine } from './machine';

const SAVE_AFTER_MS = 400;
/** The size limit of a request, less room for its other fields. A longer request would close a browser's connection. */
const MAX_VALUE_BYTES = MAX_LINE_BYTES - 1024;

interface Edit<Value> {
  value: Value;
  /** The fingerprint of the core's text that the edit started from. */
  base: number;
}

interface Target<Value> {
  /** Returns the value that the core now holds. */
  save(key: string, value: Value, base: number): Promise<Value>;
  /** Called when the core's value differs from the one that was sent, because another window had changed it. */
  merged(key: string, value: Value): void;
}

const instancesOf = perMachine((): { texts(): string[] }[] => []);

/** Every text that the core has not saved yet, and that therefore exists only in this page. */
export const unsavedTexts = (machine: Machine): string[] =>
  instancesOf(machine)
    .flatMap((edits) => edits.texts())
    .filter((text) => text.trim());

export class PendingEdits<Value extends { text: string }> {
  private readonly storageKey: string;
  private readonly edits: Map<string, Edit<Value>>;
  private readonly saving = new Set<string>();
  private timer: number | undefined;

  constructor(
    private readonly machine: Machine,
    name: string,
    private readonly target: Target<Value>,
  ) {
    this.storageKey = `codemux.unsaved.v1.${machine.scoped(name)}`;
    this.edits = new Map(this.takeStored());
    instancesOf(machine).push(this);
    machine.connection.state.subscribe(this.flush);
    this.flush();
    window.addEventListener('blur', this.flush);
    window.addEventListener('pagehide', () => {
      this.flush();
      if (this.edits.size === 0) return;
      localStorage.setItem(this.storageKey, JSON.stringify([...this.takeStored(), ...this.edits]));
    });
  }

  get(key: string): Value | undefined {
    return this.edits.get(key)?.value;
  }

  entries(): [string, Value][] {
    return [...this.edits].map(([key, { value }]) => [key, value]);
  }

  texts(): string[] {
    return this.entries().map(([, { text }]) => text);
  }

  /** `before` is the text that was shown until this edit. */
  record(key: string, before: string, value: Value): void {
    this.edits.set(key, { value, base: this.edits.get(key)?.base ?? fingerprint(before) });
    this.timer ??= window.setTimeout(this.flush, SAVE_AFTER_MS);
  }

  readonly flush = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const key of this.edits.keys()) this.save(key);
  };

  /** Sends one save at a time for each key, so that each edit's base is a text that the core has held. */
  private async save(key: string): Promise<void> {
    const { isOpen, bridge } = this.machine.connection;
    const sent = this.edits.get(key);
    if (!sent || this.saving.has(key) || !isOpen) return;
    if (!bridge && new Blob([JSON.stringify(sent.value)]).size > MAX_VALUE_BYTES) return;
    this.saving.add(key);
    // After a failure the edit stays, and is sent with the next change or connection.
    const stored = await this.target.save(key, sent.value, sent.base).catch(() => null);
    this.saving.delete(key);
    if (!stored) return;

    const { value: latest } = this.edits.get(key) ?? sent;
    const value = { ...latest, text: mergeEdit(stored.text, latest.text, fingerprint(sent.value.text)) };
    if (latest === sent.value) this.edits.delete(key);
    else this.edits.set(key, { value, base: fingerprint(stored.text) });
    if (stored.text !== sent.value.text) this.target.merged(key, latest === sent.value ? stored : value);
    this.save(key);
  }

  private takeStored(): [string, Edit<Value>][] {
    try {
      const stored = JSON.parse(localStorage.getItem(this.storageKey) ?? '[]');
      localStorage.removeItem(this.storageKey);
      return stored;
    } catch {
      // The browser may deny the page access to storage.
      return [];
    }
  }
}
