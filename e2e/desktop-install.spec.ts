// Each way to install Codemux gives an app that does the main job, away from the checkout.
import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { shellQuote } from '../protocol/text';
import { APP, DRIVER_OPTIONS } from './browser-actions.fixture';
import { openProject } from './desktop-launch.fixture';
import { expect, ROOT, test } from './harness';
import { serveSite } from './harness/browser';
import { Chat } from './harness/chat';

const run = promisify(execFile);
const electronExecutable = () => createRequire(import.meta.url)('electron');

/** Only npm gets the user's registry and cache, which `npm test` hands over. */
function npm(...args) {
  const env = { ...process.env, ...JSON.parse(process.env.NPM_ENVIRONMENT ?? '{}') };
  return run('npm', [...args, '--prefer-offline', '--no-audit', '--no-update-notifier'], { cwd: ROOT, env });
}

async function expectMainJob(codemux, installedIn) {
  codemux.folder('.claude');
  const pane = await openProject(codemux);

  const { hooks } = JSON.parse(readFileSync(path.join(codemux.home, '.claude/settings.json'), 'utf8'));
  codemux.write('hook', hooks.PermissionRequest[0].hooks[0].command);
  const event = { hook_event_name: 'PermissionRequest', tool_name: 'Bash', tool_input: { command: 'make ship' } };
  codemux.write('event.json', JSON.stringify({ ...event, session_id: 'one' }));

  await codemux.shell(pane, 'codemux monitor start --reason "the release"');
  expect(await codemux.until(pane, 'monitoring')).toMatchObject({ detail: 'the release' });
  expect(readFileSync(path.join(codemux.codemuxHome, 'bin/codemux'), 'utf8')).toContain(installedIn);

  // The question stays open for as long as something runs in the agent's place.
  await codemux.shell(pane, "sh -c 'sh ~/hook <~/event.json; cat'");
  expect(await codemux.until(pane, 'permission')).toMatchObject({ agent: 'claude', detail: 'Run: make ship' });
}

/** The MCP server and the browser's driver are bundles of their own, which only this loads. */
async function expectBrowserTools(codemux) {
  const site = await serveSite(codemux, APP);
  await codemux.cli('quit', '--terminals');
  codemux.env.NODE_OPTIONS = DRIVER_OPTIONS;
  await codemux.serve();
  const pane = await codemux.workspace(codemux.folder('code/site'));
  const params = { name: 'browser_click', arguments: { ref: 'button' } };
  codemux.write('call.json', `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
  await codemux.shell(pane, `codemux browser open ${site.url}; cat ~/call.json - | codemux mcp`);
  await expect.poll(() => site.requests, { timeout: 60_000 }).toContain('/welcome?name=&plan=free');
}

/** An asar archive begins with the length of its index, which is JSON. */
function namesInArchive(file) {
  const archive = readFileSync(file);
  return archive.toString('utf8', 16, 16 + archive.readUInt32LE(12)).match(/[^"]+(?=":\{)/g);
}

/** The Claude Agent SDK depends on a copy of Claude Code, of 300 MB, which is not ours to hand on. */
function expectNoClaudeCode(files) {
  expect(files.filter((file) => /claude-sdk\.cjs$/.test(file))).toHaveLength(1);
  expect(files.filter((file) => file.includes('@anthropic-ai'))).toEqual([]);
}

const SDK_WORDS = 'Claude Code process exited with code';

test("Anthropic's code is in one bundle, under its own notice", () => {
  const textOf = (name) => readFileSync(path.join(ROOT, 'dist', name), 'utf8');
  const bundles = readdirSync(path.join(ROOT, 'dist')).filter((name) => name.endsWith('.cjs'));
  expect(bundles.filter((name) => textOf(name).includes(SDK_WORDS))).toEqual(['claude-sdk.cjs']);
  expect(textOf('claude-sdk.cjs').split('\n')[0]).toContain('© Anthropic PBC');
});

test.describe.configure({ timeout: 300_000 });

test.describe('the unpacked Linux package', () => {
  test.skip(process.platform !== 'linux', 'The Linux package runs only on Linux.');

  async function buildPackage(codemux) {
    const runtime = codemux.folder('runtime');
    cpSync(path.dirname(electronExecutable()), runtime, { recursive: true });
    // Electron's default app, which would be run in place of the packaged one.
    for (const name of ['app', 'default_app.asar']) {
      rmSync(path.join(runtime, 'resources', name), { recursive: true, force: true });
    }
    const output = codemux.folder("the user's apps");
    const config = [`--config.electronDist=${runtime}`, `--config.directories.output=${output}`];
    await run('node_modules/.bin/electron-builder', ['--linux', '--dir', ...config], { cwd: ROOT, env: codemux.env });
    return path.join(
      output,
      readdirSync(output).find((name) => name.endsWith('-unpacked')),
    );
  }

  /** Every program of the system but Node's, on a PATH that the login shell keeps. */
  function hideNode(codemux) {
    const bin = codemux.folder('bin');
    const programs = ['/bin', '/usr/bin'].flatMap((folder) =>
      readdirSync(folder).map((name) => [name, `${folder}/${name}`]),
    );
    for (const [name, file] of new Map(programs)) {
      if (!/^(node|nodejs|npm|npx|codemux)$/.test(name)) symlinkSync(file, path.join(bin, name));
    }
    codemux.env.PATH = bin;
    codemux.write('.bash_profile', `PATH=~/.codemux/bin:${shellQuote(bin)}\n. ~/.bashrc\n`);
    return bin;
  }

  /** With its own Node, which is not on the PATH. */
  function addScriptedChat(codemux) {
    const script = [process.execPath, path.join(ROOT, 'e2e/stand-ins/chat.mjs')].map(shellQuote).join(' ');
    const command = codemux.write('scripted', `#!/bin/sh\nexec ${script}\n`, 0o755);
    const manifest = { engine: 1, agent: 'scripted', command, chat: { protocol: 'acp' } };
    codemux.write('.codemux/manifests/scripted.json', JSON.stringify(manifest));
  }

  test('does the main job with no Node, through a link to its command @full', async ({ codemux }) => {
    const unpacked = await buildPackage(codemux);
    expectNoClaudeCode(namesInArchive(path.join(unpacked, 'resources/app.asar')));
    symlinkSync(path.join(unpacked, 'codemux'), path.join(hideNode(codemux), 'codemux'));
    delete codemux.env.ELECTRON_OVERRIDE_DIST_PATH;
    codemux.command = ['codemux'];
    addScriptedChat(codemux);
    await expectMainJob(codemux, 'app.asar');

    const pane = await codemux.workspace(codemux.folder('code/other'));
    await codemux.shell(pane, 'command -v node || echo "no node," $((6 * 7))');
    await codemux.expectText(pane, 'no node, 42');

    // The chat keeper and the drivers are loaded from the archive.
    const chat = await Chat.open(codemux, 'scripted');
    expect(await chat.turn('Hello')).toMatchObject({ status: 'review', detail: 'You said: Hello' });
    await expectBrowserTools(codemux);
  });
});

test.describe('a global npm install', () => {
  test.beforeAll(async () => {
    const failure = await npm('view', 'node-pty', 'name', '--fetch-retries=0').then(() => null, String);
    test.skip(failure !== null, 'The npm registry is out of reach.');
  });

  async function expectInstallToWork(codemux, source) {
    const prefix = codemux.folder('global');
    await npm('install', '--global', `--prefix=${prefix}`, source);
    expectNoClaudeCode(readdirSync(prefix, { recursive: true }));
    codemux.command = [path.join(prefix, 'bin/codemux')];
    // The install has Electron's package, which this saves from downloading its binary again.
    codemux.write('electron/electron', `#!/bin/sh\nexec ${shellQuote(electronExecutable())} "$@"\n`, 0o755);
    codemux.env.ELECTRON_OVERRIDE_DIST_PATH = codemux.folder('electron');
    await expectMainJob(codemux, path.join(prefix, 'lib/node_modules/codemux'));
  }

  test('from npm pack does the main job', async ({ codemux }) => {
    const folder = codemux.folder('packed');
    // The build is fresh, and other tests are using it.
    await npm('pack', '--ignore-scripts', `--pack-destination=${folder}`);
    await expectInstallToWork(codemux, path.join(folder, readdirSync(folder)[0]));
  });

  test('from a git URL does the main job @full', async ({ codemux }) => {
    // The files as they are now, committed or not.
    const repository = codemux.repository('source');
    const onCheckout = ['--git-dir', path.join(repository, '.git'), '--work-tree', ROOT];
    codemux.git(ROOT, ...onCheckout, 'add', '--all');
    codemux.git(ROOT, ...onCheckout, 'commit', '--message', 'Copy the checkout');
    await expectInstallToWork(codemux, `git+${pathToFileURL(repository)}`);
    await expectBrowserTools(codemux);
  });
});
