import { useEffect, useRef } from 'react';
import { COMMANDS, MENUS } from '../../../protocol/commands';
import { MAX_CHAT_IDLE_MINUTES } from '../../../protocol/limits';
import { Button } from '../../ui/Button';
import { Page } from '../../ui/Page';
import { IS_MAC } from '../../ui/platform';
import { togglePage } from '../../ui/state';
import { usePermission } from '../alerts/notifications';
import { useView } from '../machine/context';
import { tildePath } from '../machine/names';
import { fontProblem } from '../terminal/appearance';
import { ChoiceField, Group, NumberField, Row, SwitchField, TextField } from './fields';
import { KeyBinding } from './KeyBinding';
import { PushFields } from './PushFields';
import { FONT_SIZE, SCROLLBACK } from './ranges';
import styles from './Settings.module.css';

const BLOCKED = 'This browser blocks them. Allow notifications in its settings for this site.';

export function SettingsPage() {
  const permission = usePermission();
  const host = useView((view) => view.host);
  const font = useView((view) => view.settings.font_family);
  const body = useRef<HTMLDivElement>(null);

  useEffect(() => {
    body.current?.focus();
  }, []);

  return (
    <Page title="Settings">
      <div ref={body} className={styles.body} tabIndex={-1}>
        <Group title="Window">
          <ChoiceField
            name="theme"
            label="Theme"
            help="For the window and its terminals."
            choices={{ system: 'Follow the system', dark: 'Dark', light: 'Light' }}
          />
          <ChoiceField
            name="diff_layout"
            label="Diffs"
            help="A narrow window always shows them unified."
            choices={{ unified: 'Unified', split: 'Side by side' }}
          />
          <SwitchField
            name="notifications"
            label="Notifications"
            help={
              permission === 'denied'
                ? BLOCKED
                : 'When an agent out of sight needs you, finishes, fails or falls silent.'
            }
          />
          <SwitchField name="sound" label="Sound" help="A short chime with each alert." />
          <TextField
            name="editor"
            label="Editor"
            help="The command that opens files, such as code, zed or vim. When empty: $VISUAL, $EDITOR, or one that is installed."
            placeholder="Automatic"
          />
        </Group>
        <Group title="Browser">
          <TextField
            name="browser_path"
            label="Browser program"
            help="The Chromium, Chrome or Edge that you and your agents share. When empty: one that is installed."
            placeholder="Automatic"
          />
          <SwitchField
            name="browser_in_environment"
            label="Share with agents’ own tools"
            help="In new panes, Playwright MCP and agent-browser use the workspace’s browser, with its logins."
          />
        </Group>
        <Group title="Terminal">
          <TextField
            name="font_family"
            label="Font"
            help="Any installed monospaced font."
            problem={fontProblem(font)}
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
          {IS_MAC && (
            <SwitchField
              name="option_as_meta"
              label="Use Option as Meta"
              help="Option+B and the like go to the program, and type no special characters."
            />
          )}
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
          <NumberField
            name="chat_idle_minutes"
            label="End idle chat agents after"
            help="Minutes until an idle chat’s agent exits, to free memory. The next prompt resumes it. 0 means never."
            min={0}
            max={MAX_CHAT_IDLE_MINUTES}
          />
          <SwitchField
            name="sync_herdr"
            label="Mirror herdr’s agents"
            help="They are listed under Elsewhere in the sidebar."
          />
          <SwitchField
            name="agents_may_answer"
            label="Let agents answer for you"
            help="An agent may allow or deny a request, press keys in a pane that waits for you, and start a task that skips approvals."
          />
        </Group>
        <Group title="Phone">
          <Row name="phone" label="Paired devices" help="Answer from a phone, or open this window in another browser.">
            <Button onClick={() => togglePage('phone')}>Pair or revoke…</Button>
          </Row>
        </Group>
        <Group title="Push">
          <PushFields />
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
        <p className={styles.footnote}>
          Codemux {host.version} keeps these in <code>{tildePath(host.settings_file, host.user_home)}</code>
        </p>
      </div>
    </Page>
  );
}
