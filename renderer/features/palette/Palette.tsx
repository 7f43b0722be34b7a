import { useState } from 'react';
import { COMMANDS, type CommandId } from '../../../protocol/commands';
import { hidesResult } from '../../../protocol/inbox';
import { STATUS_LABELS } from '../../../protocol/names';
import type { Settings } from '../../../protocol/settings';
import type { PaneView, WorkspaceView } from '../../../protocol/view';
import { Avatar } from '../../ui/Avatar';
import { StatusMark } from '../../ui/status/StatusMark';
import { type Choice, Picker, Row } from '../commands/Picker';
import { runCommand } from '../commands/registry';
import { Shortcut } from '../commands/Shortcut';
import { useHistoryChoices } from '../history/useHistoryChoices';
import { useMachine, useView } from '../machine/context';
import type { Machine } from '../machine/machine';
import { agentNames, workspaceSubtitle, workspaceTitle } from '../machine/names';
import { byUrgency, firstAsking, panesOf, statusOf } from '../machine/selectors';
import { showPane, showWorkspace } from '../navigation/navigation';

const WORKSPACES_LISTED = 20;

/** Other words that users may search for to find a command. */
const KEYWORDS: Partial<Record<CommandId, string>> = {
  'changes.open': 'diff review git',
  'chat.split_down': 'split',
  'chat.split_right': 'split',
  'history.open': 'find transcripts conversations sessions',
  'inbox.open': 'notices history answers',
  'question.allow': 'approve permission yes',
  'question.deny': 'refuse reject permission no',
  'integrations.open': 'hooks agents doctor',
  'keys.open': 'help keys',
  'settings.open': 'preferences font notifications',
  'workspace.mark': 'dismiss seen',
  'workspace.settle': 'archive',
};

const settingChoice = (machine: Machine, label: string, change: Partial<Settings>): Choice => ({
  id: label,
  text: label,
  row: <Row label={label} />,
  run: () => machine.act('settings.update', change),
});

const settingChoices = (machine: Machine, { sound }: Settings): Choice[] => [
  settingChoice(machine, 'Dark theme', { theme: 'dark' }),
  settingChoice(machine, 'Light theme', { theme: 'light' }),
  settingChoice(machine, 'System theme', { theme: 'system' }),
  settingChoice(machine, sound ? 'Turn sound off' : 'Turn sound on', { sound: !sound }),
];

const commandChoices = (machine: Machine): Choice[] =>
  COMMANDS.filter(({ id }) => id !== 'palette.open').map(({ id, label }) => ({
    id,
    text: `${label} ${KEYWORDS[id] ?? ''}`,
    row: <Row label={label} aside={<Shortcut command={id} spoken />} />,
    run: () => runCommand(machine, id),
  }));

const wordsOf = ({ title, status }: PaneView) => [title, status.detail, status.last_words];

/** The panes that the user has named. */
const paneChoices = (machine: Machine, workspace: WorkspaceView, panes: PaneView[]): Choice[] =>
  panes.flatMap(({ id, name, status }) => {
    if (!name) return [];
    const icon = <Avatar project={workspace.project} />;
    const aside = <StatusMark status={status} labelled />;
    const row = <Row icon={icon} label={name} note={workspaceTitle(workspace, panes)} aside={aside} />;
    return { id, text: `${name} ${id}`, row, run: () => showPane(machine, id) };
  });

function workspaceChoice(machine: Machine, workspace: WorkspaceView, panes: PaneView[]): Choice {
  const { id, project } = workspace;
  const title = workspaceTitle(workspace, panes);
  const shown = statusOf(panes);
  const asking = firstAsking(panes);
  const labels = `${STATUS_LABELS[shown.status]} ${hidesResult(shown) ? STATUS_LABELS.review : ''}`;
  const note = workspaceSubtitle(workspace);
  return {
    id,
    text: `${title} ${id} ${labels} ${agentNames(panes)} ${note}`,
    content: [workspace.task?.prompt, ...workspace.tabs.map(({ name }) => name), ...panes.flatMap(wordsOf)].join(' '),
    row: (
      <Row
        icon={<Avatar project={project} />}
        label={title}
        note={note}
        aside={<StatusMark status={shown} labelled />}
      />
    ),
    run: () => (asking ? showPane(machine, asking.id) : showWorkspace(machine, id)),
  };
}

export function Palette() {
  const machine = useMachine();
  const view = useView((view) => view);
  const [query, setQuery] = useState('');
  const said = useHistoryChoices(query);
  const listed = view.layout.workspaces
    .map((workspace) => ({ workspace, panes: panesOf(view, workspace.tabs) }))
    .sort((a, b) => byUrgency(statusOf(a.panes), statusOf(b.panes)));
  const workspaces = listed.map(({ workspace, panes }) => workspaceChoice(machine, workspace, panes));
  const named = listed.flatMap(({ workspace, panes }) => paneChoices(machine, workspace, panes));
  return (
    <Picker
      title="Search workspaces and commands"
      groups={[
        { heading: 'Workspaces', choices: workspaces, limit: WORKSPACES_LISTED },
        { heading: 'Panes', choices: named, limit: WORKSPACES_LISTED, onlyWhenSearched: true },
        { heading: 'Commands', choices: commandChoices(machine) },
        { heading: 'Settings', choices: settingChoices(machine, view.settings) },
        { heading: 'History', choices: said, isSearchResult: true },
      ]}
      onQuery={setQuery}
    />
  );
}
