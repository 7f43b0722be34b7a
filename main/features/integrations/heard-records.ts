// Remembers whether an agent's hooks were heard, for each version of the agent and of its hooks.
import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { peek } from '../../agents/shared/install/peek';
import { writeRecord } from '../../agents/shared/install/records';
import { setAside } from '../../system/files';
import type { HomePaths } from '../../system/home';

/** Enough for a few installed versions, each with and without the hooks that let Codemux answer requests. */
const RECORDS_KEPT = 8;

const recordSchema = z.object({
  agent_version: z.string().nullable(),
  /** Identifies the program's file. It stands in for the version where that is not known. */
  program: z.string().nullable(),
  /** A hash of Codemux's entries in the agent's settings. */
  hooks: z.string(),
  /** `silent`: the agent ran a turn in a pane, and no hook came. */
  outcome: z.enum(['heard', 'silent']),
  /** Unix milliseconds. */
  at: z.number(),
});
const fileSchema = z.object({ version: z.literal(1), records: z.array(recordSchema) });

export type HeardRecord = z.infer<typeof recordSchema>;
export type Setup = Pick<HeardRecord, 'agent_version' | 'program' | 'hooks'>;

const fileOf = (paths: HomePaths, agent: string) => path.join(paths.hooks, 'heard', `${agent}.json`);
const recordsIn = (file: string) => fileSchema.safeParse(peek(file, [])).data?.records;

const isSameSetup = (a: Setup, b: Setup): boolean =>
  a.hooks === b.hooks &&
  (a.agent_version && b.agent_version ? a.agent_version === b.agent_version : a.program === b.program);

/** The executable's real path, with symbolic links resolved, and when it last changed. Null if it is missing. */
export function programFile(executable: string | null): { file: string; id: string; changedAt: number } | null {
  try {
    const file = realpathSync(executable ?? '\0');
    const { size, mtimeMs, ctimeMs } = statSync(file);
    return { file, id: `${file} ${size} ${mtimeMs}`, changedAt: ctimeMs };
  } catch {
    return null;
  }
}

export const findRecord = (paths: HomePaths, agent: string, setup: Setup): HeardRecord | undefined =>
  recordsIn(fileOf(paths, agent))?.find((record) => isSameSetup(record, setup));

/** Sets a damaged file aside, and leaves that of a newer Codemux untouched. */
export function saveRecord(paths: HomePaths, agent: string, record: HeardRecord): void {
  const file = fileOf(paths, agent);
  if (Number(peek(file, ['version'])) > 1) return;
  const records = recordsIn(file);
  if (!records && existsSync(file)) setAside(file);
  const others = records?.filter((other) => !isSameSetup(other, record)) ?? [];
  writeRecord(file, { records: [record, ...others].slice(0, RECORDS_KEPT) });
}
