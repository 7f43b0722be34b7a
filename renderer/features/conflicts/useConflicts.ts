import type { Conflict } from '../../../protocol/conflicts';
import { hookByWorkspace } from '../machine/by-workspace';

const NONE: Conflict[] = [];

const useEntry = hookByWorkspace(({ conflicts }) => conflicts);

export const useConflicts = (workspaceId: string): Conflict[] => useEntry(workspaceId) ?? NONE;
