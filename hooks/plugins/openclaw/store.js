// Stores the watches and the undelivered messages in one file. If the file fails, the plugin carries on from memory.
/** @import { Logger, Message, Watch } from './types' */
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf } from './failure.js';

const VERSION = 1;
const RETRY_MS = 5000;

/** @param {any} item */
const isAddressed = (item) =>
  typeof item?.chat?.channel === 'string' && typeof item.chat.to === 'string' && Number.isFinite(item.expiresAt);

/** @param {unknown} list @param {string[]} texts The fields that must be text. */
const isListOf = (list, texts) =>
  Array.isArray(list) && list.every((item) => isAddressed(item) && texts.every((key) => typeof item[key] === 'string'));

/** @param {string} text @returns {{ version: number, watches: Watch[], outbox: Message[] } | null} Null if damaged. */
function parse(text) {
  try {
    const saved = JSON.parse(text);
    const isWhole = isListOf(saved.watches, ['paneId', 'agent', 'occupant']) && isListOf(saved.outbox, ['text']);
    return saved.version > VERSION || (saved.version === VERSION && isWhole) ? saved : null;
  } catch {
    return null;
  }
}

/** @param {string} file @param {string} text */
function writeAtomically(file, text) {
  writeFileSync(`${file}.new`, text, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

export class Store {
  /** @type {Watch[]} */
  watches = [];
  /** @type {Message[]} */
  outbox = [];
  /** Why the state could not be saved, if it could not. @type {string | null} */
  trouble = null;
  #mayWrite = true;
  /** @type {NodeJS.Timeout | undefined} */
  #retry;

  /** @param {string} folder @param {Logger} logger */
  constructor(folder, logger) {
    this.file = path.join(folder, 'watches.json');
    this.logger = logger;
    try {
      if (this.#load(this.file) === 'damaged' && this.#load(`${this.file}.bak`) === 'loaded') this.save();
    } catch (error) {
      this.#mayWrite = false;
      this.#complain(error);
    }
  }

  save() {
    clearTimeout(this.#retry);
    if (!this.#mayWrite) return;
    const text = `${JSON.stringify({ version: VERSION, watches: this.watches, outbox: this.outbox }, null, 2)}\n`;
    try {
      mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
      // The backup holds this state and not the previous one, since restoring that would send a message twice.
      for (const file of [this.file, `${this.file}.bak`]) writeAtomically(file, text);
      this.trouble = null;
    } catch (error) {
      this.#retry = setTimeout(() => this.save(), RETRY_MS).unref();
      this.#complain(error);
    }
  }

  /** Stops writing, since a newer instance of the plugin may own the file from now on. */
  close() {
    this.#mayWrite = false;
  }

  /** @param {string} file */
  #load(file) {
    let saved;
    try {
      saved = parse(readFileSync(file, 'utf8'));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return 'missing';
      throw error;
    }
    if (!saved) {
      const aside = `${file}.damaged-${Date.now()}`;
      renameSync(file, aside);
      this.logger.warn(`codemux: ${file} was damaged, and is now ${aside}`);
      return 'damaged';
    }
    if (saved.version > VERSION) throw new Error(`${file} is from a newer Codemux; upgrade, or remove that file`);
    this.watches = saved.watches;
    this.outbox = saved.outbox;
    return 'loaded';
  }

  /** @param {unknown} error */
  #complain(error) {
    if (!this.trouble) this.logger.warn(`codemux: watches are not saved: ${messageOf(error)}`);
    this.trouble = messageOf(error);
  }
}
