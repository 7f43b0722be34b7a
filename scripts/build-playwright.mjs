// Lets esbuild bundle playwright-core, which expects to run from its own folder.
import { readFile } from 'node:fs/promises';

/** Its `require` of package.json or browsers.json, by a path that it computes. */
const OWN_JSON = /require\(\w+\.default\.join\(packageRoot, "(\w+\.json)"\)\)/g;

/** @type {import('esbuild').Plugin} */
export const playwrightCore = {
  name: 'playwright-core',
  setup(build) {
    build.onLoad({ filter: /playwright-core.lib.coreBundle\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(OWN_JSON, 'require("../$1")'),
    }));
    // These are for other ways to reach a browser, and are loaded only if those are used.
    build.onResolve({ filter: /^(chromium-bidi|electron)\b/ }, ({ path }) => ({ path, external: true }));
  },
};
