// `codemux skill install|uninstall|print`. These commands edit or read files, and need no running app.
import type { Command } from 'commander';
import { addInstallCommands } from './additions';

export function addSkillCommands(program: Command): void {
  const skill = program.command('skill').description('teach agents the browser, monitor, notify, ask, start and send');
  addInstallCommands(skill, {
    noun: 'skill',
    force: 'even if the file was edited',
    load: ({ hooks }) => ({ fits: hooks.takesSkills, change: hooks.changeSkill }),
  });
  skill
    .command('print')
    .description('print it, to add by hand')
    .action(async () => void process.stdout.write((await import('../main/app/headless')).hooks.SKILL));
}
