// The `install` and `uninstall` commands of what the user may add to an agent: the skill, and the MCP server. These
// commands edit files, and need no running app.
import { homedir } from 'node:os';
import type { Command } from 'commander';
import type * as Hooks from '../main/agents/hooks';
import { codemuxHome, homePaths } from '../main/system/home';
import { CodemuxError, messageOf } from '../protocol/errors';
import { withTildes } from '../protocol/tildes';
import { JSON_OPTION, type JsonOption, present } from './output';

type Core = typeof import('../main/app/headless');

interface Addition {
  /** Its name in a sentence, after "the". */
  noun: string;
  /** The help of `--force`. */
  force: string;
  /** What the user should know after an install. */
  advice?: string;
  /** Picks its functions from the core, which is loaded only when a command runs. */
  load(core: Core): { fits(agent: Hooks.HookedAgent): boolean; change: typeof Hooks.changeSkill };
}

interface Options extends JsonOption {
  dryRun?: boolean;
  force?: boolean;
}

function sentenceOf(noun: string, { label, file, changed }: Hooks.AdditionChange, wanted: boolean, dryRun = false) {
  if (!changed) return wanted ? `${label} already has the ${noun}, in ${file}.` : `${label} has no ${noun} to remove.`;
  if (wanted) return `${dryRun ? 'Would write' : 'Wrote'} the ${noun} for ${label} to ${file}.`;
  return `${dryRun ? 'Would remove' : 'Removed'} the ${noun} of ${label}, ${file}.`;
}

async function changeAgents(addition: Addition, wanted: boolean, name: string | undefined, options: Options) {
  const core = await import('../main/app/headless');
  const { hooks, Manifests } = core;
  const { fits, change } = addition.load(core);
  const context = { paths: homePaths(codemuxHome()), env: process.env };
  const agents = hooks
    .agentsNamed(name, new Manifests(context.paths.manifests))
    .filter((agent) => name !== undefined || (fits(agent) && (!wanted || hooks.isInUse(agent, context))));
  const failures: string[] = [];
  // If one agent fails, for example because its file was edited, the others are still changed.
  const changes = agents.flatMap((agent) => {
    try {
      return change(agent, context, { ...options, wanted });
    } catch (error) {
      failures.push(messageOf(error));
      return [];
    }
  });
  const told = wanted || name ? changes : changes.filter(({ changed }) => changed);
  const sentences = told.map((each) => sentenceOf(addition.noun, each, wanted, options.dryRun));
  if (addition.advice && wanted && !options.dryRun && told.some(({ changed }) => changed))
    sentences.push(addition.advice);
  const fallback = failures.length > 0 ? '' : `No agent has the ${addition.noun}.`;
  const text = withTildes(sentences.join('\n'), homedir()) || fallback;
  present(options, { dry_run: options.dryRun ?? false, agents: changes }, text);
  if (failures.length > 0) throw new CodemuxError('refused', withTildes(failures.join('. '), homedir()));
}

export function addInstallCommands(parent: Command, addition: Addition): void {
  const add = (name: string, description: string, whenLeftOut: string, wanted: boolean) =>
    parent
      .command(name)
      .description(description)
      .argument('[agent]', `as for codemux hooks (default: ${whenLeftOut})`)
      .option('--dry-run', 'say what would change, and change nothing')
      .option('--force', addition.force)
      .option(...JSON_OPTION)
      .action((agent: string | undefined, options: Options) => changeAgents(addition, wanted, agent, options));

  add('install', `add or update the ${addition.noun}`, 'those you use', true);
  add('uninstall', 'remove it', 'all', false);
}
