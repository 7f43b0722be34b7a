// Cline keeps one JSON file for each session, and rewrites it whenever the session's status changes.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { homeIn } from '../../system/home';

type Variables = Record<string, string | undefined>;

const sessionSchema = z.object({ status: z.string(), prompt: z.string().optional().catch(undefined) });

export const clineFolder = (env: Variables): string => env.CLINE_DIR?.trim() || path.join(homeIn(env), '.cline');

export function optionIn(argv: string[], name: string): string | undefined {
  const attached = argv.find((word) => word.startsWith(`${name}=`));
  return attached?.slice(name.length + 1) ?? (argv.includes(name) ? argv[argv.indexOf(name) + 1] : undefined);
}

/** Null for an id that is not one file name. */
export function sessionFile(id: string, env: Variables, argv: string[] = []): string | null {
  const folder = optionIn(argv, '--config') ?? clineFolder(env);
  const data = optionIn(argv, '--data-dir') ?? (env.CLINE_DATA_DIR || path.join(folder, 'data'));
  return /^[\w-]+$/.test(id)
    ? path.join(env.CLINE_SESSION_DATA_DIR || path.join(data, 'sessions'), id, `${id}.json`)
    : null;
}

export function readSession(id: string, env: Variables, argv: string[]): z.infer<typeof sessionSchema> | null {
  try {
    return sessionSchema.parse(JSON.parse(readFileSync(sessionFile(id, env, argv) ?? '', 'utf8')));
  } catch {
    // The file is internal to Cline: it may be missing, half written, or in a new format.
    return null;
  }
}
