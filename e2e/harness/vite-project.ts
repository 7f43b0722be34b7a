// A real Vite project that installs offline, from packed copies of the Vite that builds Codemux.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './instance';

const MODULES = path.join(ROOT, 'node_modules');

/** A package and all that it needs, leaving out the optional packages of other platforms. */
function withDependencies(name, found = new Set()) {
  const manifest = path.join(MODULES, name, 'package.json');
  if (found.has(name) || !existsSync(manifest)) return found;
  found.add(name);
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(manifest, 'utf8'));
  for (const needed of Object.keys({ ...dependencies, ...optionalDependencies })) withDependencies(needed, found);
  return found;
}

function pack(name, folder) {
  const file = path.join(folder, `${name.replace(/\W/g, '-')}.tar`);
  const installed = path.join(MODULES, name);
  execFileSync('tar', ['-cf', file, '-C', path.dirname(installed), path.basename(installed)]);
  return `file:${file}`;
}

/** Makes `codemux.project` a repository with a remote, an ignored `.env` and a `codemux.json`. */
export function createViteProject(codemux) {
  const { project } = codemux;
  const packs = codemux.folder('packs');
  const devDependencies = Object.fromEntries([...withDependencies('vite')].map((name) => [name, pack(name, packs)]));
  const files = {
    'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { dev: 'vite' }, devDependencies }),
    // The lock file has the packs' relative paths, which npm would rewrite in a worktree.
    'codemux.json': JSON.stringify({
      setup: 'npm install --no-save',
      run: 'npm run dev -- --port $CODEMUX_PORT --strictPort',
    }),
    'index.html': '<h1>Heading</h1>\n<script type="module" src="/main.js"></script>\n',
    'main.js': 'document.title = import.meta.env.VITE_SHOP_NAME;\n',
    '.gitignore': 'node_modules\n.env\n',
    '.env': 'VITE_SHOP_NAME=Corner shop\n',
  };
  for (const [name, content] of Object.entries(files)) codemux.write(path.join(project, name), content);
  codemux.write('.npmrc', 'offline=true\naudit=false\nfund=false\nupdate-notifier=false\n');
  execFileSync('npm', ['install', '--package-lock-only'], { cwd: project, env: codemux.env, stdio: 'pipe' });

  codemux.repository('code/project');
  codemux.git(codemux.home, 'clone', '--bare', project, 'origin.git');
  codemux.git(project, 'remote', 'add', 'origin', path.join(codemux.home, 'origin.git'));
  codemux.git(project, 'fetch');
}
