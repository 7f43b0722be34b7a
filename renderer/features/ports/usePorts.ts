import type { Port } from '../../../protocol/ports';
import { hookByWorkspace } from '../machine/by-workspace';

const NONE: Port[] = [];

const useEntry = hookByWorkspace(({ ports }) => ports);

export const usePorts = (workspaceId: string): Port[] => useEntry(workspaceId) ?? NONE;
