// Preloaded into the commands that tests run. They start Codemux over and over, and compiling its bundles is a
// large part of each start. So the first process to load a bundle saves V8's compiled code, and later ones read it.
// Node 22 has this built in, as NODE_COMPILE_CACHE.
const { existsSync, readFileSync, renameSync, statSync, writeFileSync } = require('node:fs');
const { createRequire, wrap } = require('node:module');
const path = require('node:path');
const { Script } = require('node:vm');

const DIST = path.join(__dirname, '../../dist');
const CACHE = process.env.CODE_CACHE;
const loadAsUsual = require.extensions['.js'];

require.extensions['.cjs'] = (module, filename) => {
  if (!CACHE || path.dirname(filename) !== DIST) return loadAsUsual(module, filename);
  // V8 compares only the length of the source, so the name has to tell one build from another.
  const cache = path.join(CACHE, `${path.basename(filename)}-${statSync(filename).mtimeMs}`);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(wrap(readFileSync(filename, 'utf8').replace(/^#!/, '//')), { filename, cachedData });
  // V8 compiles a function when it is first called, so there is most to save at the end.
  if (!cachedData) {
    process.once('exit', () => {
      writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
      renameSync(`${cache}.${process.pid}`, cache);
    });
  }
  script.runInThisContext()(module.exports, createRequire(filename), module, filename, DIST);
};
