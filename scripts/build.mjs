// Builds everything into dist/, or only the parts named on the command line.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { CHAT_DRIVERS_ENTRY, inlineAgentNames, lazyChatDrivers, withoutAgentSetup } from './build-agents.mjs';
import { playwrightCore } from './build-playwright.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = path.join(root, 'dist');

const CLAUDE_DRIVER = 'main/agents/claude/chat';

const BUNDLES = {
  desktop: 'main/app/desktop/index.ts',
  headless: 'main/app/headless.ts',
  bus: 'main/features/bus/cli.ts',
  keeper: 'main/terminals/keeper/index.ts',
  'chat-keeper': 'main/panes/chat/keeper/index.ts',
  preload: 'preload/index.ts',
  cli: 'cli/index.ts',
  mcp: 'cli/mcp/server.ts',
  scripted: 'main/app/demo/agent/index.ts',
  'scripted-gh': 'main/app/demo/gh/index.ts',
};

/** Large, and seldom needed. Each is a bundle of its own. */
const LIBRARIES = ['express', 'fuzzysort', 'ws'];

const require = createRequire(import.meta.url);

/** @type {esbuild.Plugin} */
const libraries = {
  name: 'libraries',
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, ({ path: name }) =>
      LIBRARIES.includes(name) ? { path: `./${name}.cjs`, external: true } : undefined,
    );
  },
};

/** @type {esbuild.Plugin} */
const imports = {
  name: 'imports',
  setup(build) {
    // What only some runs need is a bundle apart: the core and the bus.
    build.onResolve({ filter: /\/main\/(app\/headless|features\/bus\/cli)$/ }, (file) => ({
      path: `./${path.basename(file.path.replace(/\/cli$/, ''))}.cjs`,
      external: true,
    }));
    // Only `codemux mcp` loads the SDK for MCP.
    build.onResolve({ filter: /^\.\/server$/ }, ({ resolveDir }) =>
      resolveDir === path.join(root, 'cli/mcp') ? { path: './mcp.cjs', external: true } : undefined,
    );
    // Only a chat with Claude loads its SDK.
    build.onResolve({ filter: /^\.\/sdk$/ }, ({ resolveDir }) =>
      resolveDir === path.join(root, CLAUDE_DRIVER) ? { path: './claude-sdk.cjs', external: true } : undefined,
    );
    // zod speaks fifty languages, which are half of its size, and so of the time that it takes to load.
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js"',
    }));
    // `?raw` gives a file's text, as it does under Vite and Vitest.
    build.onResolve({ filter: /\?raw$/ }, (file) => ({
      path: path.relative(root, path.join(file.resolveDir, file.path.replace('?raw', ''))),
      namespace: 'raw',
    }));
    build.onLoad({ filter: /./, namespace: 'raw' }, async (file) => ({
      contents: await readFile(path.join(root, file.path)),
      loader: 'text',
    }));
  },
};

const agentNames = inlineAgentNames(root, [imports, lazyChatDrivers]);
/** The bundles that every command waits for get only what they use of the agents. @type {Record<string, esbuild.Plugin[]>} */
const AGENT_PLUGINS = { cli: [agentNames], mcp: [agentNames], bus: [withoutAgentSetup] };

/** @param {string} name @param {string} entry @param {esbuild.BuildOptions} [options] */
async function bundle(name, entry, options) {
  await esbuild.build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: path.join(dist, `${name}.cjs`),
    bundle: true,
    platform: 'node',
    // A sandboxed preload has to be CommonJS, and so are most of the bundled libraries.
    format: 'cjs',
    target: 'node20',
    supported: { 'dynamic-import': false },
    // jsonc-parser's "main" build hides its requires from bundlers.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    external: ['electron', 'node-pty', 'bufferutil', 'utf-8-validate'],
    plugins: [imports, libraries, lazyChatDrivers, ...(AGENT_PLUGINS[name] ?? [])],
    logLevel: 'warning',
    ...options,
  });
}

/** @param {string} name */
const bundleLibrary = (name) => bundle(name, require.resolve(name), { plugins: [] });

/** Under its own notice. The copy of Claude Code that comes with it stays behind. */
async function bundleClaudeSdk() {
  const notice = await readFile(path.join(root, 'node_modules/@anthropic-ai/claude-agent-sdk/LICENSE.md'), 'utf8');
  await bundle('claude-sdk', `${CLAUDE_DRIVER}/sdk.ts`, {
    minify: true,
    plugins: [],
    banner: {
      js: `/*! ${notice.trim()} */\n'use strict';\nconst importMetaUrl = require('node:url').pathToFileURL(__filename).href;`,
    },
    define: { 'import.meta.url': 'importMetaUrl' },
  });
}

/** Under Playwright's notice. */
async function bundleBrowserDriver() {
  const notice = await readFile(path.join(root, 'node_modules/playwright-core/NOTICE'), 'utf8');
  await bundle('browser-driver', 'main/features/browser-actions/driver/main.ts', {
    plugins: [playwrightCore],
    banner: { js: `/*! ${notice.trim()} */` },
  });
}

/** @param {string} name @param {string} folder */
const buildPage = (name, folder) =>
  vite.build({
    configFile: false,
    root: path.join(root, folder),
    base: './',
    plugins: [react()],
    logLevel: 'warn',
    build: {
      outDir: path.join(dist, name),
      emptyOutDir: true,
      // The content security policy allows no data: fonts.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1500,
      // All that a start needs is one script and one style sheet.
      rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } } },
    },
  });

const parts = process.argv.slice(2);
/** @param {string} name */
const wanted = (name) => parts.length === 0 || parts.includes(name);

await Promise.all([
  ...Object.entries(BUNDLES).map(([name, entry]) => wanted(name) && bundle(name, entry)),
  ...(['desktop', 'headless'].some(wanted) ? LIBRARIES.map(bundleLibrary) : []),
  wanted('drivers') &&
    bundle('drivers', '', { entryPoints: [], stdin: { contents: CHAT_DRIVERS_ENTRY, resolveDir: root } }),
  wanted('drivers') && bundleClaudeSdk(),
  wanted('browser-driver') && bundleBrowserDriver(),
  wanted('renderer') && buildPage('renderer', 'renderer/app/window'),
  wanted('phone') && buildPage('phone', 'renderer/app/phone'),
]);
