// "Hooked" means that this version of an agent was heard with these hooks.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { compareVersions } from '../main/agents/shared/install/version';
import { expect, ROOT, test } from './harness';
import { AGENTS } from './harness/agents';

/** A Pi that reports a turn to its terminal for each line. It runs its hook too, until its version is 9. */
const PI = String.raw`#!/bin/sh
version=$(cat ~/pi-version)
[ "$1" = --version ] && exec echo "$version"
echo Ready
while read -r _; do
  printf '\033]7501;state=working:app=pi\a'
  [ "$version" = 9.0.0 ] || echo '{"type":"agent_start","ctx":{"mode":"tui","sessionId":"s"}}' | sh ~/.codemux/hooks/notify.sh pi
  printf '\033]7501;state=done:app=pi\a'
done
`;

test('an agent is hooked once it is heard, until it or its hooks change, and a silent turn is a fault @full', async ({
  codemux,
}) => {
  const program = codemux.write('bin/pi', PI, 0o755);
  codemux.env.PATH = `${path.dirname(program)}${path.delimiter}${codemux.env.PATH}`;
  codemux.write('pi-version', '1.0.0');
  codemux.folder('.pi/agent');
  await codemux.serve();
  const doctor = async () => {
    const { code, stdout } = await codemux.run(['doctor', '--json']);
    return { code, ...JSON.parse(stdout).agents.find(({ agent }) => agent === 'pi') };
  };
  const reported = async () => (await codemux.call('integration.report')).agents.find(({ agent }) => agent === 'pi');
  async function turn() {
    const pane = await codemux.workspace();
    await codemux.shell(pane, 'pi');
    await codemux.expectText(pane, 'Ready');
    await codemux.call('terminal.input', { pane_id: pane, data: 'Go\r' });
    await codemux.until(pane, 'review');
    return pane;
  }

  await expect.poll(reported).toMatchObject({ registered: true, hooked: false });
  await turn();
  await expect.poll(reported).toMatchObject({ hooked: true });
  await codemux.kill();
  expect(await doctor()).toMatchObject({ code: 0, hooked: true, version: '1.0.0', heard_at: expect.any(Number) });

  // The program's file is the same, as with a version manager's launcher.
  codemux.write('pi-version', '9.0.0');
  expect(await codemux.cli('doctor')).toMatch(/Pi +yes +9\.0\.0 +not heard yet.*Pi 9\.0\.0 is newer than any/s);
  await codemux.serve();
  const pane = await turn();
  const silence = expect.stringContaining('ran a turn, and none of its hooks');
  await expect
    .poll(() => codemux.call('integration.report'))
    .toMatchObject({ warnings: { [pane]: { cause: silence } } });
  await expect.poll(doctor).toMatchObject({ code: 1, hooked: false, fault: { cause: silence } });

  codemux.write('pi-version', '1.0.0');
  expect(await doctor()).toMatchObject({ code: 0, hooked: true });
  const { file } = await reported();
  codemux.write(file, `${readFileSync(file, 'utf8')}// Mine.\n`);
  expect(await reported()).toMatchObject({ registered: true, hooked: false });
});

test("each manifest's tested_version is the newest that the tests run", () => {
  const readJson = (file) => JSON.parse(readFileSync(path.join(ROOT, file), 'utf8'));
  const { dependencies, devDependencies } = readJson('e2e/agents/package.json');
  const pins = { ...dependencies, ...devDependencies };
  const versionOf = ({ program }) => pins[program.match(/^(@[^/]+\/)?[^/]+/)[0]].split('@').at(-1);
  for (const agent of new Set(AGENTS.map(({ kind }) => kind))) {
    const { tested_version } = readJson(`main/agents/${agent}/manifest.json`);
    const versions = AGENTS.filter(({ kind }) => kind === agent).map(versionOf);
    expect.soft(tested_version, agent).toBe(versions.sort(compareVersions).at(-1));
  }
});
