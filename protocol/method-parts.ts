// Helpers and shared parameters for the tables of methods.
import * as z from 'zod';
import { MAX_SEND_BYTES } from './limits';

/** Defines a method: `returning<Result>()(parameters)`. An `action` returns null. */
export const returning =
  <Result = null>() =>
  <Shape extends z.ZodRawShape>(params: Shape) => ({ params: z.object(params), result: undefined as Result });
export const action = returning();

export const id = z.string().min(1).max(200);
export const path = z.string().min(1).max(4096);
export const name = z.string().max(10_000);
export const text = z.string().max(MAX_SEND_BYTES);
/** The `fingerprint` of the text that an edit started from. If that has changed since, both texts are kept. */
export const base = z.int().optional();
/** By default, the prompt ends with the text of `undo.note`. False drops that note. */
export const undo_note = z.boolean().optional();
export const size = { cols: z.int().min(2).max(1000), rows: z.int().min(1).max(500) };
export const timeout_ms = z.number().min(0).optional();
/** The terminal id of the pane that a command was run in. */
export const caller = id.optional();
/**
 * The parameters of a method that an agent may not call for the user. `by_agent` says that the command has an agent's
 * variables.
 */
export const callerAndAgent = { caller, by_agent: z.boolean().optional() };
/** A workspace; without one, that of the caller's pane, or else the one whose folder holds `cwd`. */
export const namedWorkspace = { workspace_id: id.optional(), caller, cwd: path.optional() };
/** A pane id, terminal id, bus key, pane name or agent kind; without one, the caller's pane. */
export const targeted = { target: id.optional(), caller };
