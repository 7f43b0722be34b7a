// What every start and every command loads must not grow with the agents.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, ROOT, test } from './harness';

const DIST = path.join(ROOT, 'dist');
const bundlesWith = (text) =>
  readdirSync(DIST).filter(
    (name) => name.endsWith('.cjs') && readFileSync(path.join(DIST, name), 'utf8').includes(text),
  );

test('chat drivers are in a bundle of their own', () => {
  for (const text of ['session/request_permission', 'thread/backgroundTerminals', 'cursor/ask_question']) {
    expect(bundlesWith(text)).toEqual(['drivers.cjs']);
  }
});

test('the command has no manifests, and the bus no installers', () => {
  const [withManifests, withInstallers] = [
    bundlesWith('headless_args'),
    bundlesWith('// main/agents/cursor/installer.ts'),
  ];
  expect(withManifests.join(' ')).toMatch(/\bbus\b/);
  expect(withManifests.join(' ')).not.toMatch(/\bcli\b/);
  expect(withInstallers.join(' ')).toMatch(/\bdesktop\b/);
  expect(withInstallers.join(' ')).not.toMatch(/\b(cli|bus)\b/);
});
