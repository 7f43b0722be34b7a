// Real repositories in a folder that goes with the test.
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../system/temp.fixture';
import { Git } from './git';

export function write(folder, name, content = `${name}\n`) {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

/** Each file's mode and content, by its path. */
export function filesIn(folder, below = '') {
  const entries = readdirSync(path.join(folder, below)).flatMap((name) => {
    const relative = path.join(below, name);
    const file = path.join(folder, relative);
    const stats = lstatSync(file);
    if (stats.isDirectory()) return [[relative, 'folder'], ...Object.entries(filesIn(folder, relative))];
    return [[relative, `${stats.mode} ${stats.isSymbolicLink() ? readlinkSync(file) : readFileSync(file, 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}

export function createRepositories() {
  const root = tempFolder();
  const env = { HOME: root, PATH: process.env.PATH };
  write(root, '.gitconfig', '[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n');
  const run = (folder, ...args) =>
    execFileSync('git', args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();

  /** Gives the commit's id. */
  function commit(folder, name, content) {
    write(folder, name, content);
    run(folder, 'add', name);
    run(folder, 'commit', '-m', name);
    return run(folder, 'rev-parse', 'HEAD');
  }

  function repository(name) {
    const folder = path.join(root, name);
    run(root, 'init', '--initial-branch=main', folder);
    commit(folder, 'README.md');
    return folder;
  }

  return { root, env, git: new Git(Promise.resolve(env)), run, commit, repository };
}
