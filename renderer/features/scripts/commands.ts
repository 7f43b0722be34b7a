import type { Commands } from '../commands/registry';
import { onWorkspace } from '../commands/targets';
import { run, stopRun } from './actions';

export const scriptCommands = {
  'run.start': onWorkspace(run),
  'run.stop': onWorkspace(stopRun),
} satisfies Commands;
