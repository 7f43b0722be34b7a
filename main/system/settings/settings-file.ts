// settings.json, which the user may edit by hand while the app runs.
import { existsSync, type FSWatcher, realpathSync, watch } from 'node:fs';
import path from 'node:path';
import { applyEdits, modify, parseTree } from 'jsonc-parser';
import { CodemuxError } from '../../../protocol/errors';
import { DEFAULT_SETTINGS, SETTINGS_VERSION, type Settings } from '../../../protocol/settings';
import { asDetail } from '../../../protocol/text';
import { backupOf } from '../backup';
import { Emitter } from '../emitter';
import { readIfPresent, writeAtomically } from '../files';
import type { Notices } from '../notices';
import { saveFailure } from '../store';
import { readSettings, SWITCHED_OFF, settingsText, unreadable } from './read-settings';

const BLANK = `{\n  "version": ${SETTINGS_VERSION}\n}\n`;
/** An editor saves in several steps, and the file is empty or absent between them. */
const SAVE_SETTLES_MS = 100;
const UNTIL_MENDED =
  'Until it is mended, it is left as it is, and hook registration, notifications, pushes and the other automatic actions are off';

function withSetting(text: string, key: string, value: unknown): string {
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2 };
  const edited = (to: unknown) => applyEdits(text, modify(text, [key], to, { formattingOptions }));
  // When a key appears twice, parsing uses the last but `modify` edits the first, so remove the earlier ones.
  const duplicates = parseTree(text)?.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
  return duplicates.length > 1 ? withSetting(edited(undefined), key, value) : edited(value);
}

export class SettingsFile {
  readonly changed = new Emitter();
  current = DEFAULT_SETTINGS;
  private goodText = BLANK;
  private noticeText: string | null = null;
  private readonly watcher: FSWatcher;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly file: string,
    private readonly notices: Notices,
  ) {
    this.tryToLoad(backupOf(file));
    this.reload();
    this.watcher = watch(path.dirname(file), (_event, name) => {
      if (name !== path.basename(file)) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.reload(), SAVE_SETTLES_MS);
    }).on('error', () => {});
  }

  /** Changes only these values, and keeps the user's comments and layout. */
  update(changes: Partial<Settings>): void {
    const failure = this.tryToLoad(this.file);
    // Replacing an unreadable file would lose what the user wrote, and turn on what they had turned off.
    if (failure) throw new CodemuxError('storage', `Not saved, because ${unreadable(this.file, failure)}`);
    const text = Object.entries(changes).reduce(
      (edited, [key, value]) => withSetting(edited, key, value),
      this.goodText.trim() ? this.goodText : BLANK,
    );
    try {
      writeAtomically(existsSync(this.file) ? realpathSync(this.file) : this.file, text);
    } catch (error) {
      throw saveFailure(this.file, error);
    }
    this.reload();
  }

  close(): void {
    clearTimeout(this.timer);
    this.watcher.close();
  }

  private reload(): void {
    const previous = this.noticeText;
    const failure = this.tryToLoad(this.file);
    if (failure) {
      // The last good copy may be older than the edit that turned something off.
      this.current = { ...this.current, ...SWITCHED_OFF };
      this.noticeText = `${unreadable(this.file, failure)}. ${UNTIL_MENDED}.`;
    } else this.writeBackup();
    if (previous !== this.noticeText) this.notices.dismiss(({ text }) => text === previous);
    if (this.noticeText) this.notices.add('error', this.noticeText);
    this.changed.emit();
  }

  /** Loads the settings from `file`. Returns the error if that fails, and otherwise null. */
  private tryToLoad(file: string): unknown {
    try {
      // An empty file is what a failed save leaves, so the last good text is used instead. The defaults would turn on
      // what the user had turned off.
      const text = (settingsText(file) ?? BLANK) || this.goodText;
      const { settings, faults } = readSettings(file, text);
      this.current = settings;
      this.goodText = text;
      this.noticeText = faults.length > 0 ? asDetail(`Ignored in ${this.file}: ${faults.join('; ')}.`) : null;
      return null;
    } catch (error) {
      return error;
    }
  }

  private writeBackup(): void {
    const backup = backupOf(this.file);
    try {
      if ((readIfPresent(backup) ?? BLANK) !== this.goodText) writeAtomically(backup, this.goodText);
    } catch (error) {
      this.notices.add('error', saveFailure(backup, error).message);
    }
  }
}
