// esbuild plugins that keep the agents' code out of the bundles that do not need it. None of them names an agent.
import { createRequire } from 'node:module';
import path from 'node:path';
import * as esbuild from 'esbuild';

/** The entry of dist/drivers.cjs. esbuild bundles every file that matches the pattern, and runs each on first use. */
export const CHAT_DRIVERS_ENTRY = `exports.load = (folder) => require('./main/agents/' + folder + '/chat/index.ts');`;

/** Makes a dynamic import of `main/agents/FOLDER/chat` load dist/drivers.cjs. @type {esbuild.Plugin} */
export const lazyChatDrivers = {
  name: 'lazy-chat-drivers',
  setup(build) {
    build.onResolve({ filter: /^\..*\/chat$/ }, (file) => {
      const folder = path.dirname(path.join(file.resolveDir, file.path));
      const isDriver = file.kind === 'dynamic-import' && path.basename(path.dirname(folder)) === 'agents';
      return isDriver ? { path: path.basename(folder), namespace: 'chat-driver' } : undefined;
    });
    build.onResolve({ filter: /./, namespace: 'chat-driver' }, (file) => ({ path: file.path, external: true }));
    build.onLoad({ filter: /./, namespace: 'chat-driver' }, (file) => ({
      contents: `module.exports = require('./drivers.cjs').load('${file.path}');`,
    }));
  },
};

/** Leaves out each agent's installer and answering, which the status bus never uses. @type {esbuild.Plugin} */
export const withoutAgentSetup = {
  name: 'without-agent-setup',
  setup(build) {
    build.onResolve({ filter: /^\..*\/(installer|answering)$/ }, ({ importer }) =>
      /agents.[\w-]+.index\.ts$/.test(importer) ? { path: 'empty', namespace: 'left-out' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = {};' }));
  },
};

/**
 * Replaces main/agents/names.ts with its values, so that importing it does not bundle every agent.
 * @param {string} root @param {esbuild.Plugin[]} plugins What is needed to bundle that file. @returns {esbuild.Plugin}
 */
export function inlineAgentNames(root, plugins) {
  const file = path.join(root, 'main/agents/names.ts');
  async function evaluate() {
    const { outputFiles } = await esbuild.build({
      ...{ entryPoints: [file], bundle: true, write: false, plugins },
      ...{ platform: 'node', format: 'cjs', mainFields: ['module', 'main'] },
    });
    const module = { exports: {} };
    new Function('module', 'require', outputFiles[0]?.text ?? '')(module, createRequire(file));
    return Object.entries(module.exports)
      .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
      .join('\n');
  }
  /** @type {Promise<string> | undefined} */
  let contents;
  return {
    name: 'inline-agent-names',
    setup(build) {
      build.onLoad({ filter: /main.agents.names\.ts$/ }, async () => {
        contents ??= evaluate();
        return { contents: await contents };
      });
    },
  };
}
