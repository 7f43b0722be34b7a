// A second instance that acts as another machine, behind a real sshd on loopback with its own keys and configuration.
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
  connections = new Set();
  reachable = true;

  /** Starts accepting connections. With `ssh -F` and `this.sshConfig`, the machine's name is `devbox`. */
  async listen() {
    test.skip(!existsSync(SSHD), 'sshd is not installed.');
    // An sshd that runs as root needs this empty folder, which normally its system service makes.
    if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
    const at = (name) => path.join(this.root, name);
    for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
    // The login gets a throw-away home, whose .bashrc prints a greeting, as many do.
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

    // Each connection gets its own sshd, as under inetd. The bytes pass through this process, so a test can block them.
    const server = createServer((socket) => {
      if (!this.reachable) return socket.destroy();
      const sshd = spawn(SSHD, ['-i', '-e', '-f', config], { env: {}, stdio: ['pipe', 'pipe', 'ignore'] });
      const connection = { socket, sshd };
      this.connections.add(connection);
      socket.on('error', () => {}).pipe(sshd.stdin.on('error', () => {}));
      sshd.stdout.pipe(socket);
      socket.on('close', () => connection.isSilent || sshd.stdin.end());
      sshd.on('exit', () => this.connections.delete(connection));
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
    for (const { socket, sshd } of this.connections) {
      socket.destroy();
      sshd.stdin.end();
    }
  }

  /** Like `cut`, but drops the bytes and closes nothing, as when a laptop leaves its network. */
  silence() {
    this.reachable = false;
    for (const connection of this.connections) {
      connection.isSilent = true;
      connection.socket.unpipe().resume();
      connection.sshd.stdout.unpipe().resume();
    }
  }

  /** The `codemux relay` processes that ssh has started on this machine. */
  relays() {
    const sshds = [...this.connections].map(({ sshd }) => sshd.pid);
    const isOurs = (pid) => pid > 1 && (sshds.includes(pid) || isOurs(processInfo(pid)?.parent));
    return allProcesses().filter(({ pid }) => argvOf(pid).includes('relay') && isOurs(pid));
  }

  /** The ssh processes that are connected to this machine, or are trying to connect. */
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
