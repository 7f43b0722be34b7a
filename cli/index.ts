#!/usr/bin/env node
import { fail } from './exit';
import { listStatuses } from './listing';

// It only told Electron to run this script, and must not reach the programs that this script starts.
delete process.env.ELECTRON_RUN_AS_NODE;
// The reader has had enough, as `head` has after its lines.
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
