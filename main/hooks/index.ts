export { agentsNamed } from './agents';
export { type HookChange, type HookStatus, install, print, status, uninstall } from './installer';
export { noticesOf } from './notices';
export { notifierStatus, writeNotifier } from './notifier';
export { type HookCall, type HookServer, startHookServer } from './server';
export { registerAtStartup } from './startup';
export type { HookContext, Notice } from './types';
