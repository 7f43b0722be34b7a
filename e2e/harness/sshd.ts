// A real sshd on loopback, with keys and a configuration of its own, in front of an instance that plays another machine.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { test } from '@playwright/test';
import { allProcesses, argvOf, processInfo } from '../../main/system/processes';
import { Instance } from './instance';

const SSHD = '/usr/sbin/sshd';

class FarMachine extends Instance {
  /** The connections that are open. */
  lines = new Set();
  reachable = true;

  /** Its name is `devbox` for whoever gives ssh `this.sshConfig`. */
  async listen() {
    test.skip(!existsSync(SSHD), 'sshd is not installed.');
    // An sshd that runs as root insists on this empty folder, which only its service would make.
    if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
    const at = (name) => path.join(this.root, name);
    for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
    // The login gets a throw-away home, whose .bashrc is as talkative as many are.
    this.write('.bashrc', `PS1='$ '\n[ -z "$SSH_CONNECTION" ] || printf 'Welcome!\\n0 of 3 updates'\n`);
    const config = this.write(
      at('sshd_config'),
      `HostKey ${at('host')}
      AuthorizedKeysFile ${at('user.pub')}
      AuthenticationMethods publickey
      StrictModes no
      PermitUserRC no
      SetEnv HOME=${this.home} ZDOTDIR=${this.home} PATH=/usr/bin:/bin\n`,
    );

    // As under inetd, but with the bytes passing through here, where a test can hold them up.
    const server = createServer((socket) => {
      if (!this.reachable) return socket.destroy();
      const sshd = spawn(SSHD, ['-i', '-e', '-f', config], { env: {}, stdio: ['pipe', 'pipe', 'ignore'] });
      const line = { socket, sshd };
      this.lines.add(line);
      socket.on('error', () => {}).pipe(sshd.stdin.on('error', () => {}));
      sshd.stdout.pipe(socket);
      socket.on('close', () => line.isSilent || sshd.stdin.end());
      sshd.on('exit', () => this.lines.delete(line));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.cleanUps.push(() => server.close() && this.cut());

    this.knownHosts = this.write(at('known_hosts'), `devbox ${readFileSync(at('host.pub'), 'utf8')}`);
    this.sshConfig = this.write(
      at('ssh_config'),
      `Host *
      HostName 127.0.0.1
      Port ${server.address().port}
      HostKeyAlias devbox
      IdentityFile ${at('user')}
      IdentitiesOnly yes
      IdentityAgent none
      UserKnownHostsFile ${this.knownHosts}
      GlobalKnownHostsFile /dev/null
      BatchMode yes\n`,
    );
    return this;
  }

  /** Closes every connection, and takes no new one until `reachable` is set again. */
  cut() {
    this.reachable = false;
    for (const { socket, sshd } of this.lines) {
      socket.destroy();
      sshd.stdin.end();
    }
  }

  /** The same, but neither end is told, as when a laptop leaves its network. */
  silence() {
    this.reachable = false;
    for (const line of this.lines) {
      line.isSilent = true;
      line.socket.unpipe().resume();
      line.sshd.stdout.unpipe().resume();
    }
  }

  /** The far ends of links. */
  relays() {
    const sshds = [...this.lines].map(({ sshd }) => sshd.pid);
    const isOurs = (pid) => pid > 1 && (sshds.includes(pid) || isOurs(processInfo(pid)?.parent));
    return allProcesses().filter(({ pid }) => argvOf(pid).includes('relay') && isOurs(pid));
  }

  /** The ssh processes that are connected to it, or trying. */
  clients() {
    return allProcesses().filter(({ pid }) => argvOf(pid)[0] === 'ssh' && argvOf(pid).includes(this.sshConfig));
  }
}

export const farMachine = async ({ codemux: _ }, use) => {
  const far = new FarMachine();
  try {
    await use(await far.listen());
  } finally {
    await far.dispose();
  }
};
