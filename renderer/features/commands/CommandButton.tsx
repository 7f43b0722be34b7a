import type { ComponentProps } from 'react';
import { type CommandId, shortcutOf } from '../../../protocol/commands';
import { IconButton } from '../../ui/Button';
import { IS_MAC } from '../../ui/platform';
import { useMachine, useView } from '../machine/context';
import { runCommand } from './registry';
import { displayShortcut } from './shortcuts';

/** An icon button that runs a command. Its tooltip shows the command's shortcut. */
export function CommandButton({ command, ...props }: ComponentProps<typeof IconButton> & { command: CommandId }) {
  const machine = useMachine();
  const shortcut = useView(({ settings }) => shortcutOf(command, settings.keys, IS_MAC));
  const title = shortcut ? `${props.label} (${displayShortcut(shortcut)})` : props.label;
  return <IconButton title={title} onClick={() => runCommand(machine, command)} {...props} />;
}
