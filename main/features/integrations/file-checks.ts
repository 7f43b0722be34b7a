// Checks of `codemux doctor`: reads Codemux's own files as the app would at start-up, but changes none of them.
import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../../protocol/errors';
import { DEFAULT_SETTINGS, type Settings } from '../../../protocol/settings';
import { shellQuote } from '../../../protocol/text';
import { notifierStatus } from '../../agents/hooks';
import type { Manifests } from '../../agents/manifests';
import { readIfPresent } from '../../system/files';
import type { HomePaths } from '../../system/home';
import { readSettings, SWITCHED_OFF, settingsText, unreadable } from '../../system/settings/read-settings';
import { refuseNewer } from '../../system/store';
import { LAYOUT_VERSION } from '../../workspaces/layout';
import { type Finding, fault, note, ok } from './check';
import { faultFrom, notifierFault } from './faults';

/** Free space below this counts as low. It is less than the scrollback of a few panes takes. */
const LOW_DISK_BYTES = 10 * 2 ** 20;
const USE_ANOTHER_HOME = 'set CODEMUX_HOME to another folder';

const nearestExisting = (file: string): string => (existsSync(file) ? file : nearestExisting(path.dirname(file)));

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function checkHome({ home }: HomePaths): Finding {
  const folder = nearestExisting(home);
  const stats = statSync(folder);
  if (!stats.isDirectory())
    return fault({ cause: `${folder} is not a folder.`, remedy: `Move it, or ${USE_ANOTHER_HOME}.` });
  if (folder === home && process.getuid) {
    if (stats.uid !== process.getuid()) {
      const remedy = `Run \`sudo chown -R "$USER" ${shellQuote(home)}\`, or ${USE_ANOTHER_HOME}.`;
      return fault({ cause: `${home} belongs to another user.`, remedy });
    }
    if ((stats.mode & 0o777) !== 0o700) {
      const cause = `${home} has mode ${(stats.mode & 0o777).toString(8)}, and must be yours alone.`;
      return fault({ cause, remedy: `Run \`chmod 700 ${shellQuote(home)}\`.` });
    }
  }
  if (!isWritable(folder))
    return fault({ cause: `${folder} is read-only.`, remedy: `Make it writable, or ${USE_ANOTHER_HOME}.` });
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize < LOW_DISK_BYTES)
    return fault({ cause: `The disk of ${home} is full.`, remedy: 'Free some space.' });
  return folder === home ? ok(home) : note(`${home} will be made at the first start.`);
}

export function checkSettings({ settings: file }: HomePaths): { settings: Settings; finding: Finding } {
  try {
    const text = settingsText(file);
    if (text === null) return { settings: DEFAULT_SETTINGS, finding: ok('The defaults.') };
    const { settings, faults } = readSettings(file, text);
    const ignored = { cause: `Ignored in ${file}: ${faults.join('; ')}.`, remedy: 'Mend or remove those lines.' };
    return { settings, finding: faults.length > 0 ? fault(ignored) : ok(file) };
  } catch (error) {
    const finding = fault(faultFrom(unreadable(file, error), 'Mend the file, or remove it.'));
    return { settings: { ...DEFAULT_SETTINGS, ...SWITCHED_OFF }, finding };
  }
}

/** The app recovers from a damaged layout by itself, but will not start on a newer one. */
export function checkLayout({ layout: file }: HomePaths): Finding[] {
  try {
    if (existsSync(file)) refuseNewer(file, JSON.parse((readIfPresent(file) ?? '').trim()), LAYOUT_VERSION);
    return [];
  } catch (error) {
    if (error instanceof SyntaxError) return [note(`${file} is damaged. Codemux will use its last good copy.`)];
    return [fault(faultFrom(messageOf(error), 'Make the file readable, or move it away.'))];
  }
}

export const checkManifests = ({ problems }: Manifests): Finding[] =>
  problems.map((cause) => fault({ cause, remedy: 'Mend the file or remove it, then restart Codemux.' }));

/**
 * Checks the notifier, the script that posts hooks to the app. `isNeeded` is true if the app is running, or if some
 * agent has hooks that call the notifier.
 */
export function checkNotifier(paths: HomePaths, isNeeded: boolean): Finding[] {
  if (!isNeeded && !existsSync(paths.hooks)) return [];
  const scripts = notifierStatus(paths);
  const missing = notifierFault(scripts);
  if (missing) return isNeeded ? [fault(missing)] : [];
  return scripts.map(({ file, state }) => {
    if (state === 'current') return ok(file);
    if (state === 'outdated') return note(`${file} is out of date.`, 'Run `codemux hooks install`.');
    const cause = state === 'edited' ? 'was edited' : 'is from a newer Codemux';
    return note(`${file} ${cause}.`, '`codemux hooks install --force` replaces it, and keeps a backup.');
  });
}
