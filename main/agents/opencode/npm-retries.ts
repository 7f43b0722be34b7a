// With any plugin present, OpenCode and Kilo wait at launch until npm has fetched their plugin library into each
// configuration folder. Offline, npm's retries make that 70 s. Without them it fails at once and tries again at the next
// launch, so the library still arrives for those of the user's plugins that import it.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { MARK } from '../shared/install/command';
import { type Edit, LINE_END, lineBreakAfter, lineEndOf } from '../shared/install/edits/edit';
import { parseSettings, section } from '../shared/install/edits/json-settings';
import { remove } from '../shared/install/edits/json-text';

const SETTING = `fetch-retries=0 # ${MARK}`;
/** With the line end after it or, in a file that does not end in one, before it. */
const SETTING_LINE = new RegExp(`${SETTING}(${LINE_END.source})|(${LINE_END.source})?${SETTING}$`, 'g');
const PURPOSE = `Makes npm read the .npmrc beside this file; ${MARK}`;

/** The nearest folder that npm takes for a project, and whose .npmrc it reads. */
function projectAround(folder: string): string | null {
  if (['package.json', 'node_modules'].some((name) => existsSync(path.join(folder, name)))) return folder;
  return path.dirname(folder) === folder ? null : projectAround(path.dirname(folder));
}

/** Whether npm would look elsewhere, and find there no settings of a project's, such as its registry. */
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
    // The agent lists its library here, and the user may list more.
    const manifest = parseSettings(text);
    const description = section(manifest, manifest.root, 'description');
    if (description?.value !== PURPOSE) return text;
    return manifest.root.children?.length === 1 ? null : remove(manifest, description);
  },
});

/** When it is not needed, the edits add nothing, and are there to be undone. */
export const withoutRetries = (folder: string, home: string, isNeeded: boolean): Edit[] => [
  setting(path.join(folder, '.npmrc'), isNeeded),
  anchor(path.join(folder, 'package.json'), isNeeded && needsAnchor(folder, home)),
];
