import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../system/temp.fixture';
import { confinedFolder, findBrowser } from './executable';

function homeWith(...programs) {
  const HOME = tempFolder();
  for (const file of programs.map((name) => path.join(HOME, name))) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, '', { mode: 0o755 });
  }
  return { HOME, PATH: path.join(HOME, 'bin') };
}

test('the browser on the PATH is found, unless another is chosen', () => {
  const env = homeWith('bin/google-chrome', 'bin/microsoft-edge');
  expect(findBrowser('', env, 'linux')).toBe(`${env.PATH}/google-chrome`);
  expect(findBrowser('microsoft-edge', env, 'linux')).toBe(`${env.PATH}/microsoft-edge`);
  expect(() => findBrowser('vivaldi', env, 'linux')).toThrow('the browser vivaldi is not an executable');
});

test.skipIf(process.platform === 'darwin')(
  'on macOS it is found among the applications, or its absence is told',
  () => {
    const program = 'Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge';
    const env = homeWith(program);
    expect(findBrowser('', env, 'darwin')).toBe(`${env.HOME}/${program}`);
    expect(() => findBrowser('', homeWith(), 'darwin')).toThrow('no Chromium, Chrome or Edge was found; install one');
  },
);

test('a snap and a flatpak get a folder that their confinement lets them write', () => {
  const env = { HOME: '/home/ada' };
  expect(confinedFolder('/snap/bin/chromium', env)).toBe('/home/ada/snap/chromium/common');
  expect(confinedFolder('/var/lib/snapd/snap/bin/chromium', env)).toBe('/home/ada/snap/chromium/common');
  expect(confinedFolder('/var/lib/flatpak/exports/bin/com.google.Chrome', env)).toBe(
    '/home/ada/.var/app/com.google.Chrome/data',
  );
  expect(confinedFolder('/usr/bin/chromium', env)).toBeNull();
});
