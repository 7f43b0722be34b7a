#!/usr/bin/env node
import { fail } from './exit';
import { runCommand } from './program';

// This variable made Electron run this script as Node. Programs that the script starts must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;
// Exit quietly when stdout is closed early, as by `codemux status | head -1`.
process.stdout.on('error', () => process.exit());

runCommand(process.argv.slice(2)).catch(fail);
