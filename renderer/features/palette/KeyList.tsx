import type { ReactNode } from 'react';
import { COMMANDS, MENUS } from '../../../protocol/commands';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import form from '../../ui/form.module.css';
import { closeDialog, useUi } from '../../ui/state';
import { Keys, Shortcut } from '../commands/Shortcut';
import { CARD_KEYS } from '../sidebar/keys';
import styles from './KeyList.module.css';

const plain = (label: string | undefined) => label?.replace('…', '');

export function KeyList() {
  return (
    <Dialog title="Keyboard shortcuts" description="Every command is in the palette too." wide>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must be able to scroll it. */}
      <section className={styles.scroller} aria-label="Keys" tabIndex={0}>
        <div className={styles.columns}>
          <Group title="On a card in the sidebar">
            <Row label="Previous or next card" keys={<Keys shortcut="Up+Down" />} />
            <Row label="Open" keys={<Keys shortcut="Enter" />} />
            {Object.entries(CARD_KEYS).map(([key, command]) => (
              <Row
                key={key}
                label={plain(COMMANDS.find(({ id }) => id === command)?.label)}
                keys={<Keys shortcut={key} />}
              />
            ))}
            <Row label="Back to the terminal" keys={<Keys shortcut="Esc" />} />
          </Group>
          <Group title="On a question, or in the inbox">
            <Row label="Previous or next" keys={<Keys shortcut="Up+Down" />} />
            <Row label="Read it all, or open its pane" keys={<Keys shortcut="Enter" />} />
            <Row label="To its buttons" keys={<Keys shortcut="Tab" />} />
            <Row label="Resolve a notice" keys={<Keys shortcut="E" />} />
          </Group>
          {MENUS.toReversed().map((menu) => (
            <Group key={menu} title={menu}>
              {COMMANDS.filter((command) => command.menu === menu).map(({ id, label }) => (
                <Row key={id} label={plain(label)} keys={<Shortcut command={id} spoken />} />
              ))}
            </Group>
          ))}
        </div>
      </section>
      <div className={form.actions}>
        <Button large onClick={() => useUi.setState({ dialog: null, page: 'settings' })}>
          Change in Settings
        </Button>
        <Button large variant="primary" onClick={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className={styles.group}>
      <h3>{title}</h3>
      <dl>{children}</dl>
    </div>
  );
}

function Row({ label, keys }: { label: ReactNode; keys: ReactNode }) {
  return (
    <div className={styles.row}>
      <dt className="truncate">{label}</dt>
      <dd>{keys}</dd>
    </div>
  );
}
