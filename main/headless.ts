// What the command line needs of the core. It is a bundle of its own, loaded only by the commands that use it.
export { Manifests } from './agents/manifests';
export { runDemo } from './demo';
export { endTerminals } from './end-terminals';
export * as hooks from './hooks';
export { diagnose } from './integrations/doctor';
export { writeCommand } from './panes/launcher';
export { serve } from './serve';
export { replay } from './status/replay';
export { parseTrace } from './status/trace';
