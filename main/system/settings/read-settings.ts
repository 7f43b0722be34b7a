// Parses settings.json. A value that cannot be read never turns an automatic action on.
import { lstatSync } from 'node:fs';
import * as z from 'zod';
import { bindingFault } from '../../../protocol/commands';
import { codeOf, messageOf } from '../../../protocol/errors';
import { DEFAULT_SETTINGS, SETTINGS_VERSION, type Settings, settingsSchema } from '../../../protocol/settings';
import { firstIssue } from '../../../protocol/validation';
import { parseJsonc } from '../jsonc';
import { refuseNewer } from '../store';
import { readUtf8IfPresent } from '../utf8';

/** Every automatic action, turned off. These replace values that cannot be read. */
export const SWITCHED_OFF = {
  register_hooks: false,
  auto_resume: false,
  agents_may_answer: false,
  sync_herdr: false,
  notifications: false,
  sound: false,
  push_url: '',
  push_contents: false,
  confirm_close: true,
} satisfies Partial<Settings>;

const fieldsSchema = z.record(z.string(), z.unknown(), 'the file must hold one object').default({});

const isSetting = (key: string): key is keyof Settings => Object.hasOwn(DEFAULT_SETTINGS, key);

/** Null when there is no file. A link to a missing file, as on a disk that is not mounted, is unreadable. */
export function settingsText(file: string): string | null {
  const text = readUtf8IfPresent(file);
  if (text === null && lstatSync(file, { throwIfNoEntry: false })) throw new Error('it links to a missing file');
  return text;
}

/** The message for a file that cannot be read at all. */
export function unreadable(file: string, error: unknown): string {
  if (codeOf(error) === 'storage') return messageOf(error);
  return `${file} cannot be read: ${messageOf(error)}`;
}

/** Validates each key binding separately, so that one mistake does not discard the rest. */
function readKeys(value: unknown, faults: string[]): Settings['keys'] {
  const bindings = z.record(z.string(), z.unknown()).safeParse(value).data;
  if (!bindings) faults.push('keys: must be an object of commands and their shortcuts');
  const keys: Settings['keys'] = {};
  for (const [command, written] of Object.entries(bindings ?? {})) {
    const { data: shortcut, error } = settingsSchema.shape.keys.valueType.safeParse(written);
    const fault = error ? `keys.${command}: ${firstIssue(error)}` : bindingFault(command, shortcut);
    if (fault) faults.push(fault);
    else if (shortcut !== undefined) keys[command] = shortcut;
  }
  return keys;
}

/** Throws when the file as a whole is unreadable. A faulty value counts as off, or else as its default. */
export function readSettings(file: string, text: string): { settings: Settings; faults: string[] } {
  const content = parseJsonc(text);
  refuseNewer(file, content, SETTINGS_VERSION);
  const { version: _, $schema: __, keys = {}, ...fields } = fieldsSchema.parse(content);
  const cautious = { ...DEFAULT_SETTINGS, ...SWITCHED_OFF };
  // An unknown setting that is false may be a misspelling of any switch, so every automatic action then defaults to
  // off.
  const turnsUnknownOff = Object.entries(fields).some(([key, value]) => !isSetting(key) && value === false);
  const settings = { ...(turnsUnknownOff ? cautious : DEFAULT_SETTINGS) };
  const faults: string[] = [];
  for (const [key, value] of Object.entries(fields)) {
    if (!isSetting(key)) {
      faults.push(
        `"${key}" is not a setting${value === false ? ', so switches that the file does not name are off' : ''}`,
      );
      continue;
    }
    const { data, error } = settingsSchema.partial().safeParse({ [key]: value });
    Object.assign(settings, data ?? { [key]: cautious[key] });
    if (error) faults.push(firstIssue(error));
  }
  settings.keys = readKeys(keys, faults);
  return { settings, faults };
}
