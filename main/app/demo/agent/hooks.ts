// The scripted agent tells Codemux what it does as a real one would: by running the notifier.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { codemuxHome, homePaths } from '../../../system/home';
import { MANIFEST } from '../manifest';

const session_id = randomUUID();
const { hooks } = homePaths(codemuxHome());

export function notify(event: keyof typeof MANIFEST.events, fields: Record<string, string> = {}): void {
  const options = { input: JSON.stringify({ hook_event_name: event, session_id, ...fields }), windowsHide: true };
  if (process.platform === 'win32') {
    const script = ['-NoProfile', '-ExecutionPolicy', 'Bypass', '-File', path.join(hooks, 'notify.ps1')];
    spawnSync('powershell.exe', [...script, MANIFEST.agent], options);
  } else {
    spawnSync('sh', [path.join(hooks, 'notify.sh'), MANIFEST.agent], options);
  }
}
