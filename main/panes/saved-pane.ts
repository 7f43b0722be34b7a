// Each pane is saved in its own small file, so that saving one result costs the same however many panes are open.
import path from 'node:path';
import * as z from 'zod';
import { savedStateSchema } from '../status/saved';
import type { Notices } from '../system/notices';
import { Store } from '../system/store';
import { progressSchema, savedEvidenceSchema } from './evidence/saved-evidence';
import { resumableSchema } from './resume/resumable';
import { FIRST_REVISION, revisionSchema } from './revision';
import { savedUsageSchema } from './usage/meter';

const PANE_VERSION = 1;

const savedPaneSchema = z.object({
  cwd: z.string(),
  state: savedStateSchema,
  process: z.object({ pid: z.int(), started: z.string() }).nullable(),
  /**
   * The terminal's report counter at the last report of a turn's end. After a restart, it keeps that report from being
   * treated as new.
   */
  settledSerial: z.int().nullable(),
  /** Only a terminal has these two. If they cannot be read, the pane comes back as it does after missing events. */
  evidence: savedEvidenceSchema.optional().catch(undefined),
  progress: progressSchema.optional().catch(undefined),
  /** A terminal's first prompt, while it waits to be typed. */
  promptToType: z.object({ agent: z.string(), text: z.string() }).optional(),
  resumable: resumableSchema.nullable(),
  stamp: revisionSchema.default(FIRST_REVISION),
  usage: savedUsageSchema.optional().catch(undefined),
});
export type SavedPane = z.infer<typeof savedPaneSchema>;

export const paneStore = (folder: string, terminalId: string, notices: Notices) =>
  new Store(path.join(folder, `${terminalId}.json`), PANE_VERSION, savedPaneSchema, notices);
