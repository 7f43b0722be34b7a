// Fails when code outside an agent's own folder names that agent. What is particular to an agent belongs in its
// definition, so that adding or removing one touches only its folder and its line in the registry.
// Comments may name agents as examples, and so may tests.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path/posix';
import { parseSync } from 'vite';

const AGENTS_FOLDER = 'main/agents';
const REGISTRY = `${AGENTS_FOLDER}/registry.ts`;
const SOURCE_FOLDERS = ['main', 'renderer', 'preload', 'protocol', 'cli'];
const EXEMPT = [REGISTRY, 'main/app/demo/'];

/** The other places that may name an agent. @type {Record<string, string[]>} */
const ALLOWED = {
  // Kilo is a fork of OpenCode.
  opencode: ['main/agents/kilo/'],
  // These two also run the hooks in Claude Code's settings, so its adapter has to recognise their events.
  copilot: ['main/agents/claude/'],
  // Cursor is also an editor.
  cursor: ['main/agents/claude/', 'main/features/editor/known-editors.ts'],
  // The feature that serves Codemux's plugin in OpenClaw, and the tables that list that feature and its methods.
  openclaw: [
    'main/features/openclaw/',
    'main/app/features.ts',
    'protocol/openclaw.ts',
    'protocol/methods.ts',
    'protocol/messages.ts',
  ],
};

/** For names that are also ordinary words, the spellings that can only mean the agent. @type {Record<string, RegExp>} */
const AMBIGUOUS = {
  cursor: /\bCursor\b(?![-.(])|['"`/.]cursor['"`/]|\bcursor[-_](agent|version)|\bCURSOR_[A-Z]/,
  pi: /\bPi\b|\bpi\b|\bpi[A-Z_]|\bPI_[A-Z]/,
};

/**
 * The name in any case, at the start of a word or of a part in camel case: `fromUser` does not name Muse, nor `DECLINE`
 * Cline.
 */
function namePattern(/** @type {string} */ name) {
  const rest = name.slice(1).replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  const [small, capital] = [name.charAt(0), name.charAt(0).toUpperCase()];
  return new RegExp(`((?<![a-zA-Z])${small}|(?<![A-Z])${capital}|${capital}(?=[a-z]))${rest}`);
}

const filesIn = (/** @type {string} */ folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) =>
    path.join(folder, file.replaceAll('\\', '/')),
  );

/** The file's lines, with its comments blanked out. @param {string} file */
function codeOf(file) {
  let text = readFileSync(file, 'utf8');
  if (!/\.tsx?$/.test(file)) return text.replace(/^\s*?#.*/gm, '').split('\n');
  for (const { start, end } of parseSync(file, text).comments) {
    text = text.slice(0, start) + text.slice(start, end).replace(/[^\n]/g, ' ') + text.slice(end);
  }
  return text.split('\n');
}

const agents = parseSync(REGISTRY, readFileSync(REGISTRY, 'utf8')).module.staticExports.flatMap(({ entries }) =>
  entries.flatMap(({ exportName }) => exportName.name ?? []),
);
const sources = [
  ...SOURCE_FOLDERS.flatMap(filesIn).filter((file) => /(?<!\.test|\.fixture)\.tsx?$/.test(file)),
  // All agents run the notifier scripts. The plugins in `hooks/plugins` each run inside one agent.
  ...filesIn('hooks').filter((file) => /^hooks\/[^/]+\.\w+$/.test(file)),
];

const problems = [
  ...agents
    .filter((agent) => !existsSync(`${AGENTS_FOLDER}/${agent}/index.ts`))
    .map((agent) => `${REGISTRY} exports ${agent}, which must be defined in ${AGENTS_FOLDER}/${agent}/index.ts`),
  ...sources.flatMap((file) => {
    const code = codeOf(file);
    return agents.flatMap((agent) => {
      const places = [`${AGENTS_FOLDER}/${agent}/`, ...EXEMPT, ...(ALLOWED[agent] ?? [])];
      if (places.some((place) => file.startsWith(place))) return [];
      const name = AMBIGUOUS[agent] ?? namePattern(agent);
      return code.flatMap((line, index) =>
        name.test(line) ? `${file}:${index + 1} names ${agent}; move that to ${AGENTS_FOLDER}/${agent}/` : [],
      );
    });
  }),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
