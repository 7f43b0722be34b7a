// What is wrong with an agent's hooks, and how to fix it.
import type { Fault, HookFault } from '../../../protocol/integrations';
import type { HookStatus } from '../../agents/hooks';

const sentence = (clause: string) => `${clause.replace(/\.$/, '')}.`;

/**
 * Splits an error message into a fault. Codemux words its errors as `cause; remedy`, and `otherwise` is the remedy for
 * a message that has none.
 */
export function faultFrom(message: string, otherwise: string): Fault {
  const [, cause = message, remedy] = message.match(/^(.*); (.*)$/s) ?? [];
  return {
    cause: sentence(cause),
    remedy: remedy ? sentence(remedy.replace(/^./, (first) => first.toUpperCase())) : otherwise,
  };
}

export function hookFault({ agent, label, state, file, problem, trusted }: HookStatus): HookFault | null {
  const reported = faultFrom(problem ?? '', 'Mend that file.');
  const installing = (cause: string): HookFault =>
    problem
      ? { cause: `${cause} ${reported.cause}`, remedy: reported.remedy, mend: 'after' }
      : { cause, remedy: `Run \`codemux hooks install ${agent}\`.`, mend: 'install' };
  switch (state) {
    case 'uninstalled':
      return null;
    case 'missing':
      return installing(`Codemux's hooks are missing from ${file}.`);
    case 'outdated':
      return installing(`Codemux's hooks in ${file} are incomplete or out of date.`);
    case 'edited': {
      const remedy = `Run \`codemux hooks install ${agent} --force\`, which keeps a backup.`;
      return { cause: problem ? reported.cause : `${file} was edited.`, remedy, mend: 'force' };
    }
    case 'ignored':
    case 'unreadable':
      return { ...reported, mend: 'after' };
    case 'conflict':
      return { ...reported, mend: null };
    case 'installed': {
      if (trusted !== false) return null;
      const remedy = 'Trust them when it starts and says "Hooks need review", or later with `/hooks`.';
      return { cause: `${label} does not run Codemux's hooks until you trust them.`, remedy, mend: null };
    }
  }
}

/** Explains why the agent has no status. The user chose to uninstall, so this is not shown as a warning. */
export const uninstalledFault = ({ name, label }: { name: string; label: string }): Fault => ({
  cause: `Codemux's hooks for ${label} are uninstalled.`,
  remedy: `Run \`codemux hooks install ${name}\`, and restart it.`,
});

export const silentFault = ({ label }: { label: string }): HookFault => ({
  cause: `${label} ran a turn, and none of its hooks reached Codemux.`,
  remedy:
    'Start it without options or project settings that turn hooks off. If it had none, this version may not load the hooks; look for an update of Codemux.',
  mend: null,
});

/** A missing notifier script blocks the hooks of every agent. An edited one may still work, so it is not a fault. */
export function notifierFault(scripts: { file: string; state: string }[]): HookFault | null {
  const missing = scripts.find(({ state }) => state === 'missing');
  if (!missing) return null;
  const cause = `${missing.file} is missing, so hooks cannot reach Codemux.`;
  return { cause, remedy: 'Run `codemux hooks install`.', mend: 'install' };
}

/** A pane's status is read both in the window and on the command line, so a command comes with the window's way. */
export const remedyOnCard = ({ remedy }: Fault): string =>
  remedy.replace(/^Run (?=`codemux hooks install)/, 'Mend that in Integrations, or run ');
