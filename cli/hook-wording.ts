// The sentences that codemux hooks prints.
import type { HookedAgent, HookStatus } from '../main/agents/hooks';

interface InstallOptions {
  dryRun?: boolean;
  everywhere?: boolean;
  ask?: boolean;
}

const STATES: Record<HookStatus['state'], string> = {
  installed: 'hooks installed',
  outdated: 'hooks out of date; `codemux hooks install` updates them',
  ignored: 'hooks installed, but ignored',
  edited: 'hooks edited; `codemux hooks install --force` replaces them',
  conflict: 'cannot be hooked',
  missing: 'no hooks',
  uninstalled: 'hooks uninstalled; `codemux hooks install` brings them back',
  unreadable: 'unknown',
};

export function scopeSentence(labels: string, { everywhere, dryRun }: InstallOptions): string {
  const reach = everywhere ? "also from outside Codemux's panes" : "only from Codemux's panes";
  return `Codemux ${dryRun ? 'would hear' : 'now hears'} ${labels} ${reach}.`;
}

export function modeSentence({ label, answering }: HookedAgent, { ask, dryRun }: InstallOptions): string {
  if (!ask) return `Codemux ${dryRun ? 'would only observe' : 'now only observes'} ${label}.`;
  const warning = ' While Codemux waits, it shows no dialog of its own; "Answer in terminal" brings that up.';
  return `${label} ${dryRun ? 'could' : 'can now'} be answered in Codemux.${answering?.hidesDialog ? warning : ''}`;
}

export function reasonsToSkip(skipped: HookedAgent[]): string[] {
  const sentence = (opening: string, agents: HookedAgent[]) =>
    agents.length > 0 ? [`${opening}: ${agents.map(({ name }) => name).join(', ')}.`] : [];
  if (process.platform === 'win32') return sentence('Not supported on Windows', skipped);
  const folderless = skipped.filter(({ installByDefault }) => !installByDefault);
  const onRequest = skipped.filter(({ installByDefault }) => installByDefault);
  return [
    ...sentence('Skipped, since they have no configuration folder', folderless),
    ...sentence('Installed only when named', onRequest),
  ];
}

export function describe(status: HookStatus): string {
  const { label, agent_version, state, trusted, everywhere, answering, file, problem, advice } = status;
  const trust = trusted !== null && (trusted ? 'trusted' : 'not trusted');
  const facts = [STATES[state], trust, everywhere && 'everywhere', answering?.on && 'answering on'];
  const heading = `${[label, agent_version].filter(Boolean).join(' ')}: ${facts.filter(Boolean).join(', ')}`;
  return [heading, problem ?? file, advice, answering?.steps].filter(Boolean).join('\n  ');
}
