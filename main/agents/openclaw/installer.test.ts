import { readdirSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { agentsNamed } from '../hooks/agents';
import { install, uninstall } from '../hooks/installer';
import { sandbox } from '../hooks/sandbox.fixture';
import { registerAtStartup } from '../hooks/startup';
import { stamped } from '../shared/install/edits/owned-file';

const [openclaw] = agentsNamed('openclaw');
const CONFIG = '.openclaw/openclaw.json';
const PLUGIN = '.openclaw/extensions/codemux';

/** JSON5 is a part of JavaScript, which makes that an independent reader. */
const evaluate = (box) => runInNewContext(`(${box.read(box.at(CONFIG))})`);

test('installs every file of the plugin, only on request, and tells it where the socket is', async () => {
  const box = sandbox();
  box.write(box.at(CONFIG), '{}');
  expect((await registerAtStartup(box)).changed).not.toContain('openclaw');
  await expect(install(openclaw, box, { everywhere: true })).rejects.toThrow('leave out --everywhere');

  await install(openclaw, box);
  const sources = readdirSync('hooks/plugins/openclaw').filter((name) => !name.endsWith('.d.ts'));
  expect(readdirSync(box.at(PLUGIN))).toEqual(sources);
  expect(box.read(box.at(`${PLUGIN}/settings.js`))).toContain(`"${box.paths.home}/codemux.sock"`);
});

test('an uninstall also removes the file that only version 0.1.0 wrote', async () => {
  const box = sandbox();
  const before = box.tree();
  await install(openclaw, box);
  box.write(box.at(`${PLUGIN}/lookout.js`), stamped('lookout.js', 'export {};\n'));
  uninstall(openclaw, box);
  expect(box.tree()).toEqual(before);
});

test.each([
  ['{ plugins: { enabled: false } }', /plugins.enabled/],
  ["{ // it's mine\n url: 'http://a:1/\"', plugins: { deny: ['codemux',], }, }", /plugins.deny/],
  ['{ "plugins": { "allow": ["other"] } }', /add "codemux" to it/],
  ['{ plugins: { entries: { codemux: { enabled: false } } } }', /openclaw plugins enable codemux/],
  ["{ plugins: { allow: ['codemux'], /* deny: ['codemux'] */ } }", /^none$/],
  ["{ n: [+1, .5, 5., 0xF, -Infinity, 1e3, null], é$: 'it\\'s \\\n long', plugins: { entries: {} } }", /^none$/],
])('gives back %j, and says if that keeps the plugin out', async (text, problem) => {
  const box = sandbox();
  box.write(box.at(CONFIG), text);
  expect((await install(openclaw, box)).problem ?? 'none').toMatch(problem);
  expect(evaluate(box).plugins.entries.codemux).toEqual({ enabled: !text.includes('codemux: { enabled: false') });
  uninstall(openclaw, box);
  expect(box.read(box.at(CONFIG))).toBe(text);
});

test("keeps the user's settings of the plugin", async () => {
  const box = sandbox();
  box.write(box.at(CONFIG), '{}');
  await install(openclaw, box);
  box.write(box.at(CONFIG), box.read(box.at(CONFIG)).replace('true', 'true, config: { readLines: 9 }'));
  uninstall(openclaw, box);
  expect(evaluate(box)).toEqual({ plugins: { entries: { codemux: { config: { readLines: 9 } } } } });
});

test.each([
  ['{ a: 1 b: 2 }', 'not valid JSON5 (Unexpected token Identifier)'],
  ["{ a: 'open\n' }", "Unexpected character 'line break'"],
  ['{ a 1 }', 'Unexpected token Number'],
  ['{ a: 1,, }', 'Unexpected token Comma'],
  ['{\n a: [', /2.*Unexpected end of input/],
  ['{} /* open', 'Unexpected end of input'],
  ['{ plugins: [] }', '"plugins" must be an object'],
  ['{ plugins: {}, "plugins": {} }', '"plugins" is given twice'],
])('refuses %j, and writes no file', async (text, fault) => {
  const box = sandbox();
  box.write(box.at(CONFIG), text);
  await expect(install(openclaw, box)).rejects.toThrow(fault);
  expect(readdirSync(box.at('.openclaw'))).toEqual(['openclaw.json']);
});
