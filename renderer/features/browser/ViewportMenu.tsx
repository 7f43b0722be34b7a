// Chooses the page's size. An agent can choose any other, which is then listed too.
import { Check, MonitorSmartphone } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { Viewport } from '../../../protocol/browser';
import { Button } from '../../ui/Button';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './Browser.module.css';
import menuStyles from './PageView.module.css';

const PRESETS: [name: string, viewport: Viewport | null][] = [
  ['Fit the pane', null],
  ['Phone', { width: 390, height: 844 }],
  ['Tablet', { width: 820, height: 1180 }],
  ['Laptop', { width: 1280, height: 800 }],
  ['Desktop', { width: 1920, height: 1080 }],
];

const sizeText = (viewport: Viewport | null) => (viewport ? `${viewport.width} × ${viewport.height}` : '');

interface Props {
  workspaceId: string;
  viewport: Viewport | null;
  open: boolean;
  onOpenChange(open: boolean): void;
}

export function ViewportMenu({ workspaceId: workspace_id, viewport, ...menu }: Props) {
  const machine = useMachine();
  const chosen = sizeText(viewport);
  const isPreset = PRESETS.some(([, size]) => sizeText(size) === chosen);
  const choices: typeof PRESETS = isPreset ? PRESETS : [...PRESETS, ['Custom', viewport]];

  function returnToPage(event: Event): void {
    event.preventDefault();
    focusActivePane();
  }

  return (
    <DropdownMenu.Root modal={false} {...menu}>
      <DropdownMenu.Trigger asChild>
        <Button variant="quiet" className={styles.tool} aria-label={`Viewport ${chosen}`.trim()} title="Viewport">
          <MonitorSmartphone /> {chosen && <span className={styles.size}>{chosen}</span>}
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className={menuStyles.menu} align="end" sideOffset={4} onCloseAutoFocus={returnToPage}>
          <DropdownMenu.RadioGroup value={chosen}>
            {choices.map(([name, size]) => (
              <DropdownMenu.RadioItem
                key={name}
                className={styles.preset}
                value={sizeText(size)}
                onSelect={() => machine.act('browser_view.viewport', { workspace_id, viewport: size })}
              >
                <Check visibility={sizeText(size) === chosen ? 'visible' : 'hidden'} /> {name}{' '}
                <span>{sizeText(size)}</span>
              </DropdownMenu.RadioItem>
            ))}
          </DropdownMenu.RadioGroup>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
