// npm test -- [--project NAME]... [--output FOLDER] [--strict] [--full] [--latest] [--grep TITLE] [PART_OF_A_FILE_NAME]...
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { installAgents } from './test/agents.mjs';
import { runnerEnvironment } from './test/environment.mjs';
import { findHosts } from './test/hosts.mjs';
import { installLatestAgents, LATEST_FOLDER } from './test/latest-agents.mjs';
import { runPlaywright } from './test/playwright.mjs';
import { summarize } from './test/summary.mjs';
import { runVitest } from './test/vitest.mjs';

const INTERRUPTED = 130;
/** `npm run test:agents` runs the two other projects: `agents`, which includes `agents-quick`, and `agents-window`. */
const USUAL_PROJECTS = ['unit', 'core', 'electron', 'browser', 'agents-quick'];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    project: { type: 'string', multiple: true },
    output: { type: 'string' },
    strict: { type: 'boolean' },
    full: { type: 'boolean' },
    latest: { type: 'boolean' },
    grep: { type: 'string' },
  },
});
const { project: wanted = USUAL_PROJECTS, output = 'test-results', strict = false, full = false } = options;
const { latest = false, grep = '' } = options;
const filters = latest && positionals.length === 0 ? ['agents-scenarios'] : positionals;
const projects = wanted.filter((name) => name !== 'unit');

const scratch = mkdtempSync(path.join(tmpdir(), 'codemux-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
process.on('SIGINT', () => process.exit(INTERRUPTED));

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });

const hosts = findHosts(projects);
const lacking = [...Object.values(hosts.obstacles), ...(latest ? [] : installAgents(projects, full))];
if (strict && lacking.length > 0) {
  console.error(['A strict run needs everything, but:', ...lacking].join('\n  '));
  process.exit(1);
}

const env = { ...runnerEnvironment(scratch), ...(latest && { AGENTS_FOLDER: LATEST_FOLDER }) };
const run = { filters, full, scratch, env };
const outcomes = [
  ...(latest ? installLatestAgents(env) : []),
  ...(wanted.includes('unit') ? await runVitest(run) : []),
  ...(await runPlaywright(run, { projects, hosts, output, grep })),
];
const { text, succeeded } = summarize(outcomes, { strict });
console.log(`\n${text}`);
process.exitCode = succeeded ? 0 : 1;
