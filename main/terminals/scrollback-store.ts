// Saves each terminal's text, to restore it after a reboot, a keeper's crash, or when a closed pane is reopened.
import path from 'node:path';
import { messageOf } from '../../protocol/errors';
import type { Pack } from '../../protocol/terminal';
import { readIfPresent, setAside, writeAtomically } from '../system/files';
import { ensurePrivateFolder } from '../system/home';
import { unpack } from './packing';
import type { Size } from './types';

const FORMAT_VERSION = 1;
/** Far above any real capacity. xterm allocates a slot for each row, so a damaged number could exhaust memory. */
const MAX_CAPACITY = 5_000_000;

export interface Scrollback extends Size {
  /** Lines with their colours and links, as they were at this size. It holds no terminal modes or queries. */
  text: string;
  /** The lines above `text`, compressed, oldest first. */
  older: Pack[];
  /** How many rows of scrollback the terminal had room for, which may exceed the setting. */
  capacity?: number;
}

/** Throws when the checksum is wrong. */
const isPack = ({ cols, rows, deflated }: Pack): boolean =>
  [cols, rows].every((count) => Number.isInteger(count) && count > 0) && unpack(deflated) !== '';

const isCapacity = (rows: number): boolean => Number.isInteger(rows) && rows >= 0 && rows <= MAX_CAPACITY;

function parse(content: string): Scrollback | 'newer' | 'damaged' {
  try {
    const { version, cols, rows, text, older = [], capacity } = JSON.parse(content);
    if (version > FORMAT_VERSION) return 'newer';
    const isWhole = version === FORMAT_VERSION && [cols, rows].every(Number.isInteger) && typeof text === 'string';
    if (!isWhole || !older.every(isPack)) return 'damaged';
    return { cols, rows, text, older, capacity: isCapacity(capacity) ? capacity : undefined };
  } catch {
    return 'damaged';
  }
}

export const scrollbackFile = (folder: string, id: string): string =>
  path.join(folder, `${encodeURIComponent(id)}.json`);

/** No method throws, because a terminal must keep working even if its scrollback cannot be loaded or saved. */
export class ScrollbackStore {
  /** Terminals whose file could not be understood, and so must not be written over. */
  private readonly unreadable = new Set<string>();
  private savingFails = false;

  constructor(
    private readonly folder: string,
    private readonly onError: (message: string) => void,
  ) {}

  load(id: string): Scrollback | null {
    const file = scrollbackFile(this.folder, id);
    try {
      const content = readIfPresent(file);
      const saved = content === null ? null : parse(content);
      if (typeof saved !== 'string') return saved;
      if (saved === 'newer') throw new Error('a newer Codemux wrote it');
      const aside = setAside(file);
      this.onError(`The saved scrollback of ${id} is damaged, and was set aside as ${aside}`);
    } catch (error) {
      this.unreadable.add(id);
      this.onError(`The saved scrollback in ${file} cannot be read, and is left as it is: ${messageOf(error)}`);
    }
    return null;
  }

  /** Returns false if the save failed and should be retried. Only the first of consecutive failures is reported. */
  save(id: string, scrollback: Scrollback): boolean {
    if (this.unreadable.has(id)) return true;
    try {
      ensurePrivateFolder(this.folder);
      writeAtomically(scrollbackFile(this.folder, id), JSON.stringify({ version: FORMAT_VERSION, ...scrollback }));
      this.savingFails = false;
    } catch (error) {
      if (!this.savingFails) this.onError(`Scrollback cannot be saved, but terminals carry on: ${messageOf(error)}`);
      this.savingFails = true;
    }
    return !this.savingFails;
  }
}
