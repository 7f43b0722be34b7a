import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import { homePaths } from '../../system/home';
import { startHookServer } from './server';

function treeOf(folder) {
  const contentOf = (entry, file) => {
    if (entry.isSymbolicLink()) return { link: readlinkSync(file) };
    return entry.isDirectory() ? treeOf(file) : readFileSync(file, 'utf8');
  };
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== '.codemux');
  return Object.fromEntries(entries.map((entry) => [entry.name, contentOf(entry, path.join(folder, entry.name))]));
}

/** A throw-away HOME, awkwardly named, whose PATH holds nothing but a `claude` that gives this version. */
export function sandbox(version = '2.1.358') {
  const home = realpathSync(mkdtempSync(path.join(tmpdir(), "hooks o'$é ")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const write = (file, content, mode = 0o644) => {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
  };
  const bin = path.join(home, 'bin');
  const setProgram = (name, script) => write(path.join(bin, name), `#!/bin/sh\n${script}\n`, 0o755);
  const setClaude = (script) => setProgram('claude', script);
  setClaude(`echo '${version} (Claude Code)'`);
  const settings = path.join(home, '.claude', 'settings.json');
  return {
    home,
    bin,
    settings,
    paths: homePaths(path.join(home, '.codemux')),
    env: { HOME: home, PATH: bin },
    write,
    setProgram,
    setClaude,
    at: (file) => path.join(home, file),
    /** Everything in the home but Codemux's own. */
    tree: () => treeOf(home),
    read: (file = settings) => readFileSync(file, 'utf8'),
    events: (file = settings) => Object.keys(JSON.parse(readFileSync(file, 'utf8')).hooks),
  };
}

/** A real hook server in this process, with the calls that it has accepted. */
export async function listen(paths) {
  const calls = [];
  const server = await startHookServer({ paths, onHook: (call) => calls.push(call) });
  onTestFinished(() => server.close());
  return { ...server, calls };
}

/** Bundles `source`, whose imports are relative to this folder, into a program that plain Node can run. */
export async function bundle(source, outfile) {
  const imports = {
    name: 'imports',
    setup(bundler) {
      // Of the core, only the hooks.
      bundler.onResolve({ filter: /\/main\/app\/headless$/ }, () => ({ path: 'headless', namespace: 'core' }));
      bundler.onLoad({ filter: /./, namespace: 'core' }, () => ({
        contents: `export * as hooks from '.';
          export { Manifests } from '../manifests';
          export { writeCommand } from '../../panes/launcher';`,
        resolveDir: import.meta.dirname,
      }));
      bundler.onLoad({ filter: /./ }, (file) =>
        file.suffix === '?raw' ? { contents: readFileSync(file.path), loader: 'text' } : null,
      );
    },
  };
  await build({
    stdin: { contents: source, resolveDir: import.meta.dirname },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    plugins: [imports],
    logLevel: 'error',
  });
}

/** Starts a program in a process group of its own. With `input` null, its stdin stays open. */
export function start(command, args, { input = '', ...options }) {
  const began = performance.now();
  const child = spawn(command, args, { detached: true, ...options });
  const result = { code: null, stdout: '', stderr: '', inputError: null };
  child.stdout.on('data', (data) => (result.stdout += data));
  child.stderr.on('data', (data) => (result.stderr += data));
  child.stdin.on('error', (error) => (result.inputError = error.code));
  if (input !== null) child.stdin.end(input);
  const inputClosed = new Promise((resolve) => child.stdin.on('close', resolve));
  // `close` comes only once nobody holds the child's pipes.
  const done = Promise.all([once(child, 'close'), inputClosed]).then(([[code]]) => ({
    ...result,
    code,
    ms: performance.now() - began,
  }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await done;
  });
  return { child, done };
}
