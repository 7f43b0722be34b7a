// Read-only queries of the SQLite database in which OpenCode keeps its sessions.
import { homeIn } from '../../system/home';
import { run } from '../../system/processes/run';
import { findExecutable } from '../../terminals/executables';
import type { Payload } from '../shared/payload';

export interface Query {
  file: string;
  sql: string;
  parameters: string[];
}

/** The part of `node:sqlite` that is used here. Node 20's types do not have that module. */
interface Sqlite {
  DatabaseSync: new (
    file: string,
    options: { readOnly: true },
  ) => { prepare(sql: string): { all(...parameters: string[]): Payload[] }; close(): void };
}

const BUN_SCRIPT = `
const { file, sql, parameters } = JSON.parse(process.env.CODEMUX_QUERY);
const database = new (require('bun:sqlite').Database)(file, { readonly: true });
await Bun.write(Bun.stdout, JSON.stringify(database.query(sql).all(...parameters)));`;

/** The agent's program is built with Bun. With `BUN_BE_BUN` it acts as Bun, which has SQLite, and runs none of the agent. */
async function queryWithBun(query: Query, program: string, env: Record<string, string>): Promise<Payload[]> {
  const file = findExecutable(program, env);
  // Bun runs what the `bunfig.toml` of its working folder names. The app's folder, or the database's, may be a project's.
  const args = [`--cwd=${homeIn(env)}`, '--eval', BUN_SCRIPT];
  const ran = file && (await run(file, args, { ...env, BUN_BE_BUN: '1', CODEMUX_QUERY: JSON.stringify(query) }));
  if (!ran) throw new Error(`${program} did not run`);
  if (ran.code !== 0) throw new Error('it is damaged, or in an unknown format');
  return JSON.parse(ran.output);
}

export async function rowsOf(query: Query, program: string, env: Record<string, string>): Promise<Payload[]> {
  const sqlite = process.getBuiltinModule?.('node:sqlite') as Sqlite | undefined;
  // Node has SQLite from 22.13 on.
  if (!sqlite) return queryWithBun(query, program, env);
  const database = new sqlite.DatabaseSync(query.file, { readOnly: true });
  try {
    return database.prepare(query.sql).all(...query.parameters);
  } finally {
    database.close();
  }
}
