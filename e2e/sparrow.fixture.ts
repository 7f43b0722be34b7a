// The manual's example agent, as a script that sends each line it reads as an event, and makes it its title.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './harness';

const MANIFEST = readFileSync(path.join(ROOT, 'docs/agents.md'), 'utf8').match(/```json\n(.*?)```/s)[1];
const SPARROW = `#!/bin/sh
echo "began with $*"
while read -r event; do
  echo "{\\"event\\":\\"$event\\",\\"session\\":\\"s1\\"}" | sh ~/.codemux/hooks/notify.sh sparrow
  printf '\\033]0;%s\\007sent %s.\\n' "$event" "$event"
done
`;

export function installSparrow(codemux, fields = {}) {
  codemux.write('.codemux/manifests/sparrow.json', JSON.stringify({ ...JSON.parse(MANIFEST), ...fields }));
  codemux.write('bin/sparrow', SPARROW, 0o755);
  codemux.write('.bashrc', "PS1='$ '\nPATH=~/bin:$PATH\n");
}

export async function say(codemux, pane, event) {
  await codemux.cli('keys', pane, ...event, 'enter');
  await codemux.expectText(pane, `sent ${event}.`);
}

/** Takes a turn in a new workspace, and then reboots. Gives the pane. */
export async function leaveSession(codemux, command) {
  const pane = await codemux.workspace();
  await codemux.shell(pane, command);
  for (const event of ['prompt', 'end']) await say(codemux, pane, event);
  await codemux.until(pane, 'review');
  await codemux.reboot();
  return pane;
}
