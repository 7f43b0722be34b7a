// The Node for agents that need a newer one than Codemux does.
import { execFileSync } from 'node:child_process';

export const NODE = process.env.AGENTS_NODE || process.execPath;

/** The reason why that Node is too old for an agent, or undefined if it is new enough. */
export function nodeObstacle(label, needed) {
  const version = execFileSync(NODE, ['--print', 'process.versions.node'], { encoding: 'utf8' }).trim();
  const isNewEnough = version.localeCompare(needed, 'en', { numeric: true }) >= 0;
  return isNewEnough ? undefined : `${label} needs Node ${needed} or newer. Use one, or name one in AGENTS_NODE`;
}
