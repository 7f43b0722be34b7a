// `codemux skill install|uninstall|print`. These commands edit or read files, and need no running app.
import { homedir } from 'node:os';
import type { Command } from 'commander';
import type { SkillChange } from '../main/agents/hooks';
import { codemuxHome, homePaths } from '../main/system/home';
import { CodemuxError, messageOf } from '../protocol/errors';
import { withTildes } from '../protocol/tildes';
import { JSON_OPTION, type JsonOption, present } from './output';

interface Options extends JsonOption {
  dryRun?: boolean;
  force?: boolean;
}

function sentenceOf({ label, file, changed }: SkillChange, wanted: boolean, { dryRun }: Options): string {
  if (!changed) return wanted ? `${label} already has the skill, in ${file}.` : `${label} has no skill to remove.`;
  if (wanted) return `${dryRun ? 'Would write' : 'Wrote'} the skill for ${label} to ${file}.`;
  return `${dryRun ? 'Would remove' : 'Removed'} the skill of ${label}, ${file}.`;
}

const change = (wanted: boolean) => async (name: string | undefined, options: Options) => {
  const { hooks, Manifests } = await import('../main/app/headless');
  const context = { paths: homePaths(codemuxHome()), env: process.env };
  const agents = hooks
    .agentsNamed(name, new Manifests(context.paths.manifests))
    .filter((agent) => name !== undefined || (hooks.takesSkills(agent) && (!wanted || hooks.isInUse(agent, context))));
  const failures: string[] = [];
  // If one agent fails, for example because its file was edited, the others are still changed.
  const changes = agents.flatMap((agent) => {
    try {
      return hooks.changeSkill(agent, context, { ...options, wanted });
    } catch (error) {
      failures.push(messageOf(error));
      return [];
    }
  });
  const told = wanted || name ? changes : changes.filter(({ changed }) => changed);
  const text = told.map((each) => sentenceOf(each, wanted, options)).join('\n');
  const fallback = failures.length > 0 ? '' : 'No agent has the skill.';
  present(options, { dry_run: options.dryRun ?? false, agents: changes }, withTildes(text, homedir()) || fallback);
  if (failures.length > 0) throw new CodemuxError('refused', withTildes(failures.join('. '), homedir()));
};

export function addSkillCommands(program: Command): void {
  const skill = program.command('skill').description('teach agents monitor, notify, ask, start, send and wait');
  const command = (name: string, description: string, whenLeftOut: string) =>
    skill
      .command(name)
      .description(description)
      .argument('[agent]', `as for codemux hooks (default: ${whenLeftOut})`)
      .option('--dry-run', 'say what would change, and change nothing')
      .option('--force', 'even if the file was edited')
      .option(...JSON_OPTION);

  command('install', 'add or update the skill', 'those you use').action(change(true));
  command('uninstall', 'remove it', 'all').action(change(false));
  skill
    .command('print')
    .description('print it, to add by hand')
    .action(async () => void process.stdout.write((await import('../main/app/headless')).hooks.SKILL));
}
