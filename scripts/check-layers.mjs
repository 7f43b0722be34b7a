// Fails when a file imports from a layer above its own, or when files or folders import each other in a circle.
// Imports of types count too. Tests and their fixtures may import anything.
// dependency-cruiser cannot parse with TypeScript 7, and Biome sees circles of files but not of folders.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path/posix';
import { parseSync } from 'vite';

/** From the top down. A folder imports only from the rows below its own. */
const LAYERS = {
  main: [
    ['app'],
    ['features'],
    ['workspaces'],
    ['panes'],
    ['agents'],
    ['status', 'browser'],
    ['terminals', 'git'],
    ['system'],
  ],
  renderer: [['app'], ['features'], ['ui']],
};

/** @typedef {{ from: string, to: string }} Import */

/** @param {string} file */
const isSource = (file) => /\.tsx?$/.test(file) && !/\.(test|fixture|d)\.tsx?$/.test(file);

/** @param {string} from @returns {Import[]} */
function importsOf(from) {
  const text = readFileSync(from, 'utf8');
  const { staticImports, staticExports, dynamicImports } = parseSync(from, text).module;
  const names = [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => text.slice(start + 1, end - 1)),
  ];
  return names
    .filter((name) => name.startsWith('.'))
    .map((name) => path.join(path.dirname(from), name))
    .flatMap((base) => ['.ts', '.tsx', '/index.ts'].map((ending) => path.join(base + ending)).find(existsSync) ?? [])
    .map((to) => ({ from, to }));
}

/** @param {string[][]} layers @param {string[]} files @param {Import[]} imports */
function layerProblems(layers, files, imports) {
  /** @param {string} file */
  const folderOf = (file) => file.split('/')[1] ?? '';
  /** @param {string} file */
  const rowOf = (file) => layers.findIndex((row) => row.includes(folderOf(file)));
  return [
    ...files.filter((file) => rowOf(file) < 0).map((file) => `${file} is in no layer`),
    ...imports
      .filter(({ from, to }) => folderOf(from) !== folderOf(to) && rowOf(to) <= rowOf(from))
      .map(({ from, to }) => `${from} imports ${to}, which is not in a layer below it`),
  ];
}

/** An import, as one between the two entries of the deepest folder that holds both files. @param {Import} link */
function betweenSiblings({ from, to }) {
  const [one, other] = [from.split('/'), to.split('/')];
  const depth = one.findIndex((name, at) => name !== other[at]) + 1;
  return { from: one.slice(0, depth).join('/'), to: other.slice(0, depth).join('/') };
}

/** @param {Import[]} imports */
function circleProblems(imports) {
  /** For each file or folder: the siblings that it imports, each with one import as an example. */
  const graph = /** @type {Map<string, Map<string, Import>>} */ (new Map());
  for (const link of imports) {
    const { from, to } = betweenSiblings(link);
    graph.set(from, (graph.get(from) ?? new Map()).set(to, link));
  }
  const problems = /** @type {string[]} */ ([]);
  const finished = new Set();
  /** @param {string} node @param {{ node: string, link: Import }[]} trail */
  const visit = (node, trail) => {
    const start = trail.findIndex((step) => step.node === node);
    if (start >= 0) {
      const steps = trail.slice(start).map(({ link }) => `\n    ${link.from} imports ${link.to}`);
      problems.push(`${node} is in a circle of imports:${steps.join('')}`);
    } else if (!finished.has(node)) {
      for (const [next, link] of graph.get(node) ?? []) visit(next, [...trail, { node, link }]);
      finished.add(node);
    }
  };
  for (const node of graph.keys()) visit(node, []);
  return problems;
}

const problems = Object.entries(LAYERS).flatMap(([top, layers]) => {
  const files = readdirSync(top, { recursive: true, encoding: 'utf8' })
    .map((file) => path.join(top, file.replaceAll('\\', '/')))
    .filter(isSource);
  const imports = files.flatMap(importsOf).filter(({ to }) => to.startsWith(`${top}/`));
  const insideLayers = imports.filter(({ from, to }) => from.split('/')[1] === to.split('/')[1]);
  return [...layerProblems(layers, files, imports), ...circleProblems(insideLayers)];
});
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
