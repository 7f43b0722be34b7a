import { useEffect, useRef } from 'react';
import { Group, type Layout, Panel, Separator, useGroupRef } from 'react-resizable-panels';
import type { SplitNode, Tab } from '../../../protocol/layout';
import { useMachine } from '../machine/context';
import { focusActivePane } from '../navigation/visible-panes';
import { Pane } from './Pane';
import styles from './Split.module.css';

type SplitBranch = Extract<SplitNode, { type: 'split' }>;

const MIN_SHARE = '8%';

export function Split({ tab, node }: { tab: Tab; node: SplitNode }) {
  if (node.type === 'pane') return <Pane key={node.pane_id} tab={tab} paneId={node.pane_id} />;
  return <Halves key={node.id} tab={tab} node={node} />;
}

const layoutOf = (id: string, ratio: number): Layout => ({
  [`${id}-first`]: ratio * 100,
  [`${id}-second`]: (1 - ratio) * 100,
});

function Halves({ tab, node: { id, direction, ratio, first, second } }: { tab: Tab; node: SplitBranch }) {
  const machine = useMachine();
  const group = useGroupRef();
  const initial = useRef(layoutOf(id, ratio)).current;
  const resize = (share: number) => machine.act('tab.resize', { tab_id: tab.id, split_id: id, ratio: share });

  // Follows a resize made in another window.
  useEffect(() => {
    group.current?.setLayout(layoutOf(id, ratio));
  }, [group, id, ratio]);

  return (
    <Group
      groupRef={group}
      orientation={direction === 'right' ? 'horizontal' : 'vertical'}
      defaultLayout={initial}
      onLayoutChanged={(layout, { isUserInteraction }) => {
        if (isUserInteraction) resize((layout[`${id}-first`] ?? 50) / 100);
      }}
    >
      <Panel id={`${id}-first`} minSize={MIN_SHARE}>
        <Split tab={tab} node={first} />
      </Panel>
      <Separator
        className={styles.separator}
        aria-label="Resize panes"
        disableDoubleClick
        onDoubleClick={() => resize(0.5)}
        onPointerUp={focusActivePane}
      />
      <Panel id={`${id}-second`} minSize={MIN_SHARE}>
        <Split tab={tab} node={second} />
      </Panel>
    </Group>
  );
}
