// The parts of the core that the command line uses. They are a separate bundle, loaded only by the commands that use it.

export * as hooks from '../agents/hooks';
export { Manifests } from '../agents/manifests';
export { diagnose } from '../features/integrations/doctor';
export { openLink } from '../features/machines';
export { replay } from '../panes/evidence/replay';
export { parseTrace } from '../panes/evidence/trace';
export { writeCommand } from '../panes/launcher';
export { serveBrowser } from './carriers/browser';
export { runDemo } from './demo';
export { endTerminals } from './end-terminals';
export { serve } from './serve';
