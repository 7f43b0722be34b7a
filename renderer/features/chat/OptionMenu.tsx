import { Check, ChevronDown, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ChatOption } from '../../../protocol/chat';
import { asTitle } from '../../../protocol/text';
import { Button } from '../../ui/Button';
import { focusActivePane } from '../navigation/visible-panes';
import styles from './Composer.module.css';

interface Props {
  name: string;
  /** For a menu whose values do not say what they are values of. */
  icon?: LucideIcon;
  options: ChatOption[];
  value: string | null;
  /** Shown until the agent has reported which option it uses. */
  fallback?: string;
  onChange(id: string): void;
}

export function OptionMenu({ name, icon: Icon, options, value, fallback, onChange }: Props) {
  const current = asTitle(options.find(({ id }) => id === value)?.label ?? value ?? fallback ?? '');
  if (options.length === 0) return current && <span className={`${styles.fixed} truncate`}>{current}</span>;

  function backToWriting(event: Event): void {
    event.preventDefault();
    focusActivePane();
  }

  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button variant="quiet" className={styles.option} aria-label={`${name}: ${current || 'default'}`} title={name}>
          {Icon && <Icon />}
          <span className="truncate">{current || name}</span>
          <ChevronDown />
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={styles.menu}
          side="top"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={backToWriting}
        >
          <DropdownMenu.RadioGroup value={value ?? ''} onValueChange={onChange}>
            {options.map(({ id, label }) => (
              <DropdownMenu.RadioItem key={id} className={styles.choice} value={id}>
                <span className="truncate">{asTitle(label)}</span>
                {id === value && <Check />}
              </DropdownMenu.RadioItem>
            ))}
          </DropdownMenu.RadioGroup>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
