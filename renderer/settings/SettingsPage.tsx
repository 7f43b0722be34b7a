import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { COMMANDS } from '../../protocol/commands';
import { tildePath } from '../core/names';
import { activePaneId } from '../core/selectors';
import { useView } from '../core/view';
import { IconButton } from '../ui/Button';
import { useUi } from '../ui/state';
import { ChoiceField, NumberField, SwitchField, TextField } from './fields';
import { KeyBinding } from './KeyBinding';
import { FONT_SIZE, SCROLLBACK } from './ranges';
import styles from './Settings.module.css';

const MENUS = [...new Set(COMMANDS.map(({ menu }) => menu))];

const close = () => useUi.setState({ page: null });

function closeOnEscape({ key }: KeyboardEvent): void {
  if (key === 'Escape') close();
}

export function SettingsPage() {
  const host = useView((view) => view.host);
  const body = useRef<HTMLDivElement>(null);

  useEffect(() => {
    body.current?.focus();
    // A pane that the command line brings forward must not stay behind this page.
    return useView.subscribe((view, before) => activePaneId(view) !== activePaneId(before) && close());
  }, []);

  return (
    <section className={styles.page} aria-label="Settings" onKeyDown={closeOnEscape}>
      <div className={styles.bar}>
        <h1>Settings</h1>
        <IconButton icon={X} label="Close settings" onClick={close} />
      </div>
      <div ref={body} className={styles.body} tabIndex={-1}>
        <Group title="Terminal">
          <TextField
            name="font_family"
            label="Font"
            help="Any installed monospaced font."
            placeholder="JetBrains Mono"
          />
          <NumberField name="font_size" label="Text size" help="In pixels." min={FONT_SIZE.min} max={FONT_SIZE.max} />
          <NumberField name="scrollback" label="Scrollback" help="Lines kept for each pane." {...SCROLLBACK} />
          <TextField name="shell" label="Shell" help="What new panes run." placeholder="Your login shell" />
          <ChoiceField
            name="drawing"
            label="Drawing"
            help="Automatic uses WebGL where there is a GPU. Choose the DOM if text looks wrong."
            choices={{ auto: 'Automatic', webgl: 'WebGL', dom: 'DOM' }}
          />
          <SwitchField
            name="confirm_close"
            label="Ask before closing"
            help="When something is running in the pane, tab or workspace."
          />
        </Group>
        <Group title="Agents">
          <SwitchField
            name="register_hooks"
            label="Register hooks at start-up"
            help="Hooks tell Codemux what an agent is doing. Turning this off does not remove them."
          />
          <SwitchField
            name="auto_resume"
            label="Resume sessions automatically"
            help="After a reboot, agents continue their sessions without asking."
          />
          <SwitchField
            name="agents_may_answer"
            label="Let agents answer for you"
            help="An agent may press keys in a pane that waits for your answer."
          />
        </Group>
        {MENUS.map((menu) => (
          <Group key={menu} title={`Keys · ${menu}`}>
            <ul>
              {COMMANDS.filter((command) => command.menu === menu).map((command) => (
                <KeyBinding key={command.id} command={command} />
              ))}
            </ul>
          </Group>
        ))}
        <p className={styles.colophon}>
          Codemux {host.version} keeps these in <code>{tildePath(host.settings_file, host.user_home)}</code>
        </p>
      </div>
    </section>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section>
      <h2 className={styles.heading}>{title}</h2>
      <div className={styles.group}>{children}</div>
    </section>
  );
}
