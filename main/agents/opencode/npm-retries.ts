// With any plugin present, OpenCode and Kilo wait at launch until npm has fetched their plugin library into each
// configuration folder. Offline, npm's retries make that take 70 s. Without retries it fails at once and tries again at
// the next launch, so the library still arrives for the user's plugins. Neither agent has a setting that skips the
// wait. The variable `npm_config_fetch_retries` does, but it would reach only Codemux's panes, while the plugin slows
// down a launch in any terminal. It would also change every other npm command in those panes.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { MARK } from '../shared/install/command';
import { type Edit, LINE_END, lineBreakAfter, lineEndOf } from '../shared/install/edits/edit';
import { parseSettings, section } from '../shared/install/edits/json-settings';
import { remove } from '../shared/install/edits/json-text';

const SETTING = `fetch-retries=0 # ${MARK}`;
/** The setting with the line break after it or, at the end of a file that has none, the line break before it. */
const SETTING_LINE = new RegExp(`${SETTING}(${LINE_END.source})|(${LINE_END.source})?${SETTING}$`, 'g');
const PURPOSE = `Makes npm read the .npmrc beside this file; ${MARK}`;

/** The nearest folder that npm treats as a project, and whose .npmrc it therefore reads. */
function projectAround(folder: string): string | null {
  if (['package.json', 'node_modules'].some((name) => existsSync(path.join(folder, name)))) return folder;
  return path.dirname(folder) === folder ? null : projectAround(path.dirname(folder));
}

/**
 * Whether npm would read a parent folder's .npmrc instead of this one's. False if that parent has settings, such as a
 * registry, which must keep applying.
 */
function needsAnchor(folder: string, home: string): boolean {
  const project = projectAround(path.dirname(folder));
  return project !== null && (project === home || !existsSync(path.join(project, '.npmrc')));
}

const setting = (file: string, isNeeded: boolean): Edit => ({
  file,
  isIn: (text) => text.search(SETTING_LINE) >= 0,
  add(text) {
    if (!isNeeded || /^\s*fetch-retries\s*=/m.test(text)) return text;
    const gap = lineBreakAfter(text);
    return text + (gap ? gap + SETTING : SETTING + lineEndOf(text));
  },
  remove: (text) => text.replace(SETTING_LINE, '') || null,
});

const anchor = (file: string, isNeeded: boolean): Edit => ({
  file,
  isIn: (text) => text.includes(PURPOSE),
  add: (text) => (isNeeded && text === '' ? `${JSON.stringify({ description: PURPOSE }, null, 2)}\n` : text),
  remove(text) {
    // The agent adds its library to this file, and the user may add more, so remove only the description.
    const manifest = parseSettings(text);
    const description = section(manifest, manifest.root, 'description');
    if (description?.value !== PURPOSE) return text;
    return manifest.root.children?.length === 1 ? null : remove(manifest, description);
  },
});

/**
 * Unless `isNeeded`, the edits add nothing. They are still returned, so that an uninstall removes earlier additions.
 */
export const withoutRetries = (folder: string, home: string, isNeeded: boolean): Edit[] => [
  setting(path.join(folder, '.npmrc'), isNeeded),
  anchor(path.join(folder, 'package.json'), isNeeded && needsAnchor(folder, home)),
];
