// The Viewed ticks. A tick belongs to one version of a file's diff, so a file that changes again has none.
import * as z from 'zod';
import { MAX_CHANGED_FILES } from '../../../protocol/changes-files';
import type { Notices } from '../../system/notices';
import { StoredMap } from '../../system/stored-map';

const FORMAT = { version: 1, field: 'workspaces', value: z.array(z.string()) };

/** The versions that are ticked, by workspace id. */
export class Viewed extends StoredMap<string[]> {
  constructor(file: string, notices: Notices) {
    super(file, FORMAT, notices);
  }

  of(workspaceId: string): string[] {
    return this.get(workspaceId) ?? [];
  }

  tick(workspaceId: string, version: string, isViewed: boolean): void {
    const others = this.of(workspaceId).filter((other) => other !== version);
    this.set(workspaceId, isViewed ? [...others, version].slice(-MAX_CHANGED_FILES) : others);
  }
}
