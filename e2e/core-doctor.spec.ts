// codemux doctor, with the app closed and running.
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './harness';
import { installStandIns, StandIn } from './stand-ins';

async function doctor(codemux, options) {
  const { code, stdout } = await codemux.run(['doctor', '--json'], options);
  const { ok, checks, agents } = JSON.parse(stdout);
  const faults = Object.fromEntries([
    ...checks.flatMap(({ name, level, detail, remedy }) => (level === 'fault' ? [[name, `${detail} ${remedy}`]] : [])),
    ...agents.flatMap(({ agent, fault }) => (fault ? [[agent, `${fault.cause} ${fault.remedy}`]] : [])),
  ]);
  expect([code, ok]).toEqual(Object.keys(faults).length > 0 ? [1, false] : [0, true]);
  return {
    faults,
    check: (wanted) => checks.find(({ name }) => name === wanted),
    agent: (wanted) => agents.find(({ agent }) => agent === wanted),
  };
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => [name, statSync(path.join(folder, name)).mtimeMs]);
const saying = expect.stringMatching;

test('with the app closed, doctor names each fault with its remedy, and changes nothing', async ({ codemux }) => {
  const fresh = await codemux.run(['doctor']);
  expect(fresh).toMatchObject({ code: 0, stdout: saying(/Claude Code +no.*Not running.*Nothing is wrong/s) });
  expect(readdirSync(codemux.home)).not.toContain('.codemux');

  installStandIns(codemux);
  const beforeFirstStart = await doctor(codemux);
  expect(beforeFirstStart.faults).toEqual({});
  expect(beforeFirstStart.agent('cursor')).toMatchObject({ registered: false, advice: saying(/when it first starts/) });

  // What a start leaves behind.
  mkdirSync(path.join(codemux.codemuxHome, 'bin'), { recursive: true, mode: 0o700 });
  codemux.write('.local/bin/pi', '#!/bin/sh\nmkdir -p ~/.pi/agent\n', 0o755);
  const unhooked = await doctor(codemux);
  rmSync(path.join(codemux.home, '.local/bin/pi'));
  // Hermes is hooked only on request, and Pi had no folder until it was asked for its version.
  expect(unhooked.faults).toEqual({
    cursor: saying(/missing from .*hooks\.json\. Run `codemux hooks install cursor`/),
    muse: saying(/codemux hooks install muse/),
  });
  expect(unhooked.agent('muse')).toMatchObject({ installed: true, version: '1.4.13', hooked: false, trusted: null });

  await codemux.cli('hooks', 'install', 'cursor');
  await codemux.cli('hooks', 'uninstall', 'muse');
  codemux.write('.config/muse/settings.json', '{"schema_version": 1, "managed_hooks_path": "/etc/theirs.json"}');
  codemux.folder('.gemini');
  const mended = await doctor(codemux);
  expect(mended.faults).toEqual({});
  expect(mended.agent('cursor')).toMatchObject({
    registered: true,
    hooked: false,
    advice: saying(/showStatusIndicators/),
  });

  chmodSync(codemux.codemuxHome, 0o755);
  rmSync(path.join(codemux.codemuxHome, 'hooks/notify.sh'));
  codemux.write('.codemux/settings.json', '\ufeff{\r\n// Mine.\r\n"font_size": "big", "shell": "/no/shell",\r\n}');
  codemux.write('.codemux/layout.json', '{"version": 99}');
  codemux.write('.codemux/manifests/mine.json', '{\n"engine": 1\n"agent": "mine"}');
  codemux.write('.hermes/config.yaml', 'plugins: [');
  const before = filesIn(codemux.home);
  expect((await doctor(codemux)).faults).toEqual({
    home: saying(/mode 755.*chmod 700/),
    settings: saying(/font_size/),
    layout: saying(/newer Codemux.*Update Codemux/),
    manifests: saying(/mine\.json: line 3/),
    shell: saying(/\/no\/shell/),
    notifier: saying(/notify\.sh is missing.*codemux hooks install/),
    hermes: saying(/config\.yaml, line 1/),
  });
  const text = await codemux.run(['doctor']);
  expect(text).toMatchObject({
    code: 1,
    stdout: saying(/✗ home .*\n +Run `chmod 700/),
    stderr: saying(/^codemux: .*\n$/),
  });
  expect(filesIn(codemux.home)).toEqual(before);

  const inFile = await doctor(codemux, { env: { CODEMUX_HOME: path.join(codemux.home, '.bashrc/home') } });
  expect(inFile.faults.home).toMatch(/\.bashrc is not a folder/);
});

test('doctor sees a Claude behind an alias, settings that are read-only, and a project that stops all hooks @full', async ({
  codemux,
}) => {
  const settings = codemux.write('.claude/settings.json', '{"model": ');
  expect((await doctor(codemux)).faults).toEqual({ claude: saying(/settings\.json, line 1/) });

  codemux.write('.claude/local/claude', '#!/bin/sh\necho "2.0.10 (Claude Code)"\n', 0o755);
  codemux.write(settings, '{}');
  chmodSync(settings, 0o444);
  const readOnly = await doctor(codemux);
  expect(readOnly.faults).toEqual({ claude: saying(/missing.*is read-only\. Make it writable.*codemux hooks print/) });
  expect(readOnly.agent('claude')).toMatchObject({ installed: true, version: '2.0.10' });

  chmodSync(settings, 0o644);
  await codemux.cli('hooks', 'install');
  expect(readFileSync(settings, 'utf8')).toMatch(/^(?!.*PermissionRequest).*"Stop"/s);
  codemux.write('shop/.claude/settings.local.json', '{"disableAllHooks": true}');
  expect((await doctor(codemux)).faults).toEqual({});
  const inProject = await doctor(codemux, { cwd: codemux.folder('shop') });
  expect(inProject.faults).toEqual({ claude: saying(/settings\.local\.json sets "disableAllHooks"/) });
});

test('with the app running, doctor sends a real hook, and knows who was heard and who needs a restart @full', async ({
  codemux,
}) => {
  installStandIns(codemux);
  codemux.write('.codemux/settings.json', '{"register_hooks": false}');
  await codemux.serve();
  const early = await StandIn.start(codemux, 'muse');
  await codemux.cli('quit');

  codemux.write('.codemux/settings.json', '{}');
  await codemux.serve();
  const notices = async () => (await codemux.call('window.attach')).notices.map(({ text }) => text);
  await expect.poll(notices).toContainEqual(saying(`^Restart .*: Muse in ${early.pane}.$`));

  await StandIn.start(codemux, 'cursor-agent');
  const unhooked = await StandIn.start(codemux, 'hermes');
  const gemini = codemux.write('elsewhere/gemini', '#!/bin/sh\necho 1.0.0\n', 0o755);
  const well = await doctor(codemux, { env: { PATH: `${path.dirname(gemini)}:${codemux.env.PATH}` } });
  expect(well.faults).toEqual({});
  expect(well.check('hook server')).toMatchObject({ level: 'ok' });
  expect(well.check('environment')).toMatchObject({ level: 'note', detail: saying(/gemini is not on the PATH/) });
  expect(well.check('panes')).toMatchObject({ level: 'note', detail: saying(`${unhooked.pane}: .* missing`) });
  expect(well.agent('muse')).toMatchObject({
    registered: true,
    hooked: false,
    last_event: null,
    restart: [early.pane],
  });
  expect(well.agent('cursor')).toMatchObject({ last_event: { event: 'sessionStart' }, restart: [] });

  codemux.write('.codemux/hooks/notify.sh', 'exit 0\n');
  expect((await doctor(codemux)).faults).toEqual({ 'hook server': saying(/did not reach.*install --force/) });
  await codemux.cli('hooks', 'install', '--force');
  await early.prompt('/quit');
  await expect
    .poll(async () => (await codemux.call('integration.report')).agents.flatMap((a) => a.restart))
    .toEqual([]);
  expect((await doctor(codemux)).faults).toEqual({});

  process.kill(codemux.pid, 'SIGSTOP');
  const frozen = await doctor(codemux).finally(() => process.kill(codemux.pid, 'SIGCONT'));
  expect(frozen.faults).toEqual({ app: saying(/does not answer/) });
});
