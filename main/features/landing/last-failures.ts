// Why each workspace's last step failed. A hook may have run for minutes, so its output lasts through a restart.
import * as z from 'zod';
import type { LandingFailure } from '../../../protocol/landing';
import type { Notices } from '../../system/notices';
import { StoredMap } from '../../system/stored-map';

const failedSchema = z.object({
  /** The failure holds for as long as the workspace is in this state. */
  state: z.string(),
  failure: z.object({ label: z.string(), message: z.string(), output: z.string() }) satisfies z.ZodType<LandingFailure>,
  hook: z.string().nullable(),
});
export type Failed = z.infer<typeof failedSchema>;

export const openLastFailures = (file: string, notices: Notices): StoredMap<Failed> =>
  new StoredMap(file, { version: 1, field: 'workspaces', value: failedSchema }, notices);
