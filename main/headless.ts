// What the command line needs of the core. It is a bundle of its own, loaded only by the commands that use it.
export { Manifests } from './agents/manifests';
export { openLink } from './connect';
export { runDemo } from './demo';
export { endTerminals } from './end-terminals';
export * as hooks from './hooks';
export { diagnose } from './integrations/doctor';
export { writeCommand } from './panes/launcher';
export { serve } from './serve';
export { serveBrowser } from './server/browser';
export { replay } from './status/replay';
export { parseTrace } from './status/trace';
