// Lets esbuild bundle playwright-core, which expects to run from its own folder, and keeps passwords out of its snapshots.
import { readFile } from 'node:fs/promises';

/** Its `require` of package.json or browsers.json, by a path that it computes. */
const OWN_JSON = /require\(\w+\.default\.join\(packageRoot, "(\w+\.json)"\)\)/g;

/** Where a snapshot reads a field's text: as the field's own, and twice as a part of another element's name. */
const FIELD_TEXT = /(?<=result\.children = \[|return compositeString\()element\.value/g;
const FIELD_TEXT_PLACES = 3;

/** The user may have typed the password, and a snapshot goes to a model. @param {string} source */
function withHiddenPasswords(source) {
  if (source.match(FIELD_TEXT)?.length !== FIELD_TEXT_PLACES)
    throw new Error('This playwright-core reads the text of fields in other places; update FIELD_TEXT.');
  return source.replace(FIELD_TEXT, '(element.type === "password" && element.value ? "(hidden)" : element.value)');
}

/** @type {import('esbuild').Plugin} */
export const playwrightCore = {
  name: 'playwright-core',
  setup(build) {
    build.onLoad({ filter: /playwright-core.lib.coreBundle\.js$/ }, async ({ path }) => ({
      contents: withHiddenPasswords(await readFile(path, 'utf8')).replace(OWN_JSON, 'require("../$1")'),
    }));
    // These are for other ways to reach a browser, and are loaded only if those are used.
    build.onResolve({ filter: /^(chromium-bidi|electron)\b/ }, ({ path }) => ({ path, external: true }));
  },
};
