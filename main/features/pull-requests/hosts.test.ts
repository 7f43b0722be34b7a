import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../../git/repositories.fixture';
import { tempFolder } from '../../system/temp.fixture';
import { Hosts } from './hosts';

const SSH = '/usr/bin/ssh';

function hostsWith(files = {}) {
  const home = tempFolder();
  for (const [name, content] of Object.entries(files)) write(home, name, content);
  // ssh finds its settings through the password database, and not through HOME.
  writeFileSync(
    path.join(home, 'ssh'),
    `#!/bin/sh\nexec ${SSH} -F ${write(home, 'config', files.config ?? '')} "$@"\n`,
    { mode: 0o755 },
  );
  const hosts = new Hosts(Promise.resolve({ HOME: home, PATH: home }));
  return (address) => hosts.repositoryAt([address]);
}

test.each([
  'https://github.com/acme/shop.js',
  'https://user:secret@GitHub.com/acme/shop.js.git/',
  'git@github.com:acme/shop.js.git',
  'org-1@github.com:/acme/shop.js',
  'ssh://git@ssh.github.com:443/acme/shop.js.git',
  'git://github.com/acme/shop.js',
])('%s is on GitHub', async (address) => {
  expect(await hostsWith()(address)).toEqual({ host: 'github.com', owner: 'acme', name: 'shop.js' });
});

test.each([
  'https://gitlab.test/acme/shop',
  'https://github.com.other.test/acme/shop',
  'https://other.test/github.com/shop',
  '/srv/github.com/acme/shop',
  'C:/acme/shop',
  '-V:acme/shop',
])('%s is not', async (address) => {
  expect(await hostsWith()(address)).toBeNull();
});

test.skipIf(!existsSync(SSH))('an ssh alias leads to its host', async () => {
  const at = hostsWith({
    config: 'Host work\n  HostName github.com\nHost office\n  HostName git.acme.test\n',
    '.config/gh/hosts.yml': '\ufeff# Mine\r\nGit.Acme.test:\r\n  user: me\r\n',
  });
  expect(await at('git@work:acme/shop')).toMatchObject({ host: 'github.com' });
  expect(await at('ssh://office/acme/shop')).toMatchObject({ host: 'git.acme.test' });
  expect(await at('https://work/acme/shop')).toBeNull();
});
