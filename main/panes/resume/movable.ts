import { definitionOf } from '../../agents/definitions';
import type { Manifest } from '../../agents/manifests';

/** Whether the agent's sessions can move between a terminal and a chat. A chat shows their past from its transcripts. */
export const hasMovableSessions = (manifest: Manifest | null | undefined): boolean =>
  !!(manifest?.chat && manifest.resume && definitionOf(manifest.agent)?.history);
