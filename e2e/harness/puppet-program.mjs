// A stand-in agent that does what a test tells it to, from inside a real pane: it writes to its terminal, runs the
// hook command that Codemux registered, starts jobs, and records what is typed into it.
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { json, text } from 'node:stream/consumers';

let typed = '';
process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (data) => {
  typed += data;
});
process.stdout.write('\x1b[?2004h');

const ACTIONS = {
  write: (data) => process.stdout.write(data),
  typed: () => typed,
  pid: () => process.pid,
  job: (command) => spawn('sh', ['-c', command], { stdio: 'ignore', detached: true }).pid,
  run: (command) => spawnSync('sh', ['-c', command], { encoding: 'utf8' }),
  /** Runs the hook that may wait for a decision, and returns what it printed. */
  decision(payload) {
    const { hooks } = JSON.parse(readFileSync(`${homedir()}/.claude/settings.json`, 'utf8'));
    const hook = spawn('sh', ['-c', hooks.PermissionRequest[0].hooks[0].command]);
    hook.stdin.end(JSON.stringify(payload));
    return text(hook.stdout);
  },
  hook(payload) {
    const { hooks } = JSON.parse(readFileSync(`${homedir()}/.claude/settings.json`, 'utf8'));
    return spawnSync('sh', ['-c', hooks.Stop[0].hooks[0].command], { input: JSON.stringify(payload) }).status;
  },
};

createServer(async (request, response) => {
  const { action, argument } = await json(request);
  response.end(JSON.stringify(await ACTIONS[action](argument)));
}).listen(process.argv[2], () => console.log('puppet ready'));
