// A program that runs one undo or redo, and sends itself SIGKILL before its Nth change to a file. If it lives, it prints
// the changes that it made.
import fs from 'node:fs';
import { openUndos } from './open-undos.fixture';

const { setup, kind, killAt } = JSON.parse(process.argv[2]);
const changes = [];
for (const [owner, names] of [
  [fs, ['renameSync', 'linkSync', 'symlinkSync', 'unlinkSync', 'rmdirSync', 'rmSync', 'writeFileSync']],
  [fs.promises, ['writeFile']],
]) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = (...args) => {
      const files = args.slice(0, 2).filter((arg) => typeof arg === 'string');
      const isOurs = files.some((file) => file.startsWith(setup.folder) || file.startsWith(`${setup.home}/undo`));
      if (isOurs && changes.push(`${name} ${files.join(' ')}`) === killAt) process.kill(process.pid, 'SIGKILL');
      return original(...args);
    };
  }
}
openUndos(setup)
  [kind]()
  .then(() => console.log(JSON.stringify(changes)));
