// Translates the project files of Conductor, Orca and Superset.
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { parseJsonc } from '../../../system/jsonc';
import { readProjectFile } from '../commands-file';
import type { Suggestion } from './suggestion';

const steps = z.union([z.string(), z.array(z.string()).transform((list) => list.join(' && '))]);
/** Conductor may list several run commands by name. */
const namedCommands = z
  .record(z.string(), z.object({ command: z.string(), default: z.boolean().optional() }))
  .transform((named) => (Object.values(named).find((one) => one.default) ?? Object.values(named)[0])?.command);
const command = z.union([steps, namedCommands]).optional().catch(undefined);

const flat = z.object({ setup: command, run: command, teardown: command });
const nested = z
  .object({ scripts: flat.extend({ archive: command }) })
  .transform(({ scripts: { setup, run, archive } }) => ({ setup, run, teardown: archive }));

const FILES = [
  { source: '.conductor/settings.toml', parse: parseToml, schema: nested },
  { source: 'conductor.json', parse: parseJsonc, schema: nested },
  { source: 'orca.yaml', parse: parseYaml, schema: nested },
  { source: '.superset/config.json', parse: parseJsonc, schema: flat },
];

const TOOL = '(?:CONDUCTOR|ORCA|SUPERSET)';
/** The other tools' variables that Codemux has too, by the end of their names. */
const RENAMED = { ROOT_PATH: 'CODEMUX_ROOT', PORT: 'CODEMUX_PORT' };
/** A script file is likely to read the variables itself, where they cannot be renamed. */
const SCRIPT_FILE = /(^|\s)\.{0,2}[\w.-]*\/[\w./-]+|\.(sh|[cm]?[jt]s|py|rb)\b/;

/** The value of each of a tool's variables, as a shell word. */
const variablesOf = (source: string): Record<string, string> => {
  const tool = source.match(/[a-z]+/)?.[0].toUpperCase();
  return {
    [`${tool}_ROOT_PATH`]: '"$CODEMUX_ROOT"',
    [`${tool}_${tool === 'ORCA' ? 'WORKTREE' : 'WORKSPACE'}_PATH`]: '"$PWD"',
    [`${tool}_WORKSPACE_NAME`]: '"$(basename "$PWD")"',
    ...(tool === 'CONDUCTOR' && { CONDUCTOR_PORT: '"$CODEMUX_PORT"' }),
  };
};

function translate(original: string, source: string): string {
  const renamed = original.replace(
    new RegExp(`\\b${TOOL}_(ROOT_PATH|PORT)\\b`, 'g'),
    (_, end: keyof typeof RENAMED) => RENAMED[end],
  );
  const runsFile = SCRIPT_FILE.test(original);
  const needed = Object.entries(variablesOf(source)).filter(([name]) => runsFile || renamed.includes(name));
  if (needed.length === 0) return renamed;
  return `export ${needed.map(([name, value]) => `${name}=${value}`).join(' ')}; ${renamed}`;
}

export function fromOtherTools(top: string): Suggestion | null {
  for (const { source, parse, schema } of FILES) {
    const text = readProjectFile(path.join(top, source));
    const found = Object.entries((text && schema.safeParse(parse(text)).data) || {}).flatMap(([name, original]) =>
      original?.trim() ? [[name, translate(original, source)] as const] : [],
    );
    if (found.length === 0) continue;
    const used = new Set(found.flatMap(([, line]) => line.match(new RegExp(`\\b${TOOL}_\\w+`, 'g')) ?? []));
    const unset = [...used].filter((name) => !(name in variablesOf(source)));
    return { source, commands: Object.fromEntries(found), notes: unset.map((name) => `Codemux does not set ${name}.`) };
  }
  return null;
}
