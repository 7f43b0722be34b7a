#!/usr/bin/env node
import { fail } from './exit';
import { listStatuses } from './listing';

// This variable made Electron run this script as Node. Programs that the script starts must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;
// Exit quietly when stdout is closed early, as by `codemux status | head -1`.
process.stdout.on('error', () => process.exit());

async function run(words: string[]): Promise<void> {
  const [command, ...options] = words;
  const isListing = command === 'status' && options.every((option) => option === '--json');
  if (!isListing) return (await import('./program')).runCommand(words);
  // Status bars ask every second or two, so this waits neither for the table of commands nor for Node to tidy up.
  await listStatuses({ json: options.length > 0 });
  process.stdout.write('', () => process.exit());
}

run(process.argv.slice(2)).catch(fail);
