// This is apart from integrations.ts, because the CLI and the window use it, and must not load zod.
import type { AgentFacts } from './integrations';

export const untestedNote = ({ label, version, tested_version }: AgentFacts): string =>
  `${label} ${version} is newer than any that Codemux was tested with (${tested_version}).`;
