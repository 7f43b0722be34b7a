export { agentsNamed, manualCommand } from './agents';
export { type HookChange, install, print, printedFiles, uninstall } from './installer';
export { listOf, noticesOf } from './notices';
export { notifierStatus, writeNotifier } from './notifier';
export { type HookCall, type HookServer, startHookServer } from './server';
export { isInUse } from './site';
export { registerAtStartup } from './startup';
export { type HookStatus, status } from './status';
export type { HookContext, HookedAgent, Notice } from './types';
