// The page that lists every agent, most urgent first.
import { Command } from 'cmdk';
import { LayoutList, Search, SearchX } from 'lucide-react';
import { RadioGroup } from 'radix-ui';
import { type KeyboardEvent, useRef, useState } from 'react';
import { STATUS_LABELS } from '../../../protocol/names';
import { STATUSES } from '../../../protocol/status';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import form from '../../ui/form.module.css';
import { Page } from '../../ui/Page';
import { StatusMark } from '../../ui/status/StatusMark';
import { runCommand } from '../commands/registry';
import { Shortcut } from '../commands/Shortcut';
import { useMachine, useView } from '../machine/context';
import { projectsOf } from '../machine/projects';
import { type Entry, entriesOf, type Filters, hasStatus, narrowed } from './entries';
import styles from './Overview.module.css';
import { Row } from './Row';

const UNFILTERED: Filters = { text: '', project: '', status: 'all' };

/**
 * A key handler for controls that need the arrow keys and Enter. The list would otherwise take those keys from
 * everything inside it.
 */
const keepKeys = (event: KeyboardEvent) => event.key !== 'Escape' && event.stopPropagation();

export function OverviewPage() {
  const machine = useMachine();
  const view = useView((view) => view);
  const [filters, setFilters] = useState(UNFILTERED);
  const input = useRef<HTMLInputElement>(null);
  const usesPointer = useRef(false);
  const all = entriesOf(view);
  const projects = projectsOf(all, view.host.user_home);
  if (filters.project && !projects.some(({ path }) => path === filters.project))
    setFilters({ ...filters, project: '' });
  const unlisted = view.elsewhere.total - view.elsewhere.entries.length;
  const candidates = narrowed(all, filters);
  const entries = candidates.filter((entry) => hasStatus(entry, filters.status));

  /** After a click the arrows and Enter belong to the list again. A keyboard user may still be choosing, and keeps them. */
  function filter(change: Partial<Filters>) {
    setFilters({ ...filters, ...change });
    if (usesPointer.current) input.current?.focus();
  }

  function clearFilters() {
    setFilters(UNFILTERED);
    input.current?.focus();
  }

  if (all.length === 0) {
    return (
      <Page title="Overview">
        <EmptyState icon={<LayoutList />} title="No workspaces yet">
          <p>Every agent that you start is listed here, with what it is doing.</p>
          <Button large autoFocus onClick={() => runCommand(machine, 'workspace.new')}>
            New task <Shortcut command="workspace.new" />
          </Button>
        </EmptyState>
      </Page>
    );
  }
  return (
    <Page
      title="Overview"
      tools={
        unlisted > 0 && (
          <p className={form.hint}>
            {unlisted} more agents are elsewhere; <code>codemux status</code> lists them all.
          </p>
        )
      }
    >
      <Command className={styles.overview} label="Filter agents" shouldFilter={false}>
        <div
          className={styles.filters}
          onPointerDownCapture={() => (usesPointer.current = true)}
          onKeyDownCapture={() => (usesPointer.current = false)}
        >
          <div className={styles.search}>
            <Search />
            <Command.Input
              ref={input}
              className={form.input}
              placeholder="Filter by title, branch, agent or words"
              autoFocus
              value={filters.text}
              onValueChange={(text) => filter({ text })}
            />
          </div>
          <select
            className={form.input}
            aria-label="Project"
            value={filters.project}
            onChange={(event) => filter({ project: event.target.value })}
            onKeyDown={keepKeys}
          >
            <option value="">All projects</option>
            {projects.map(({ path, label }) => (
              <option key={path} value={path}>
                {label}
              </option>
            ))}
          </select>
          <StatusFilter entries={candidates} value={filters.status} onChange={(status) => filter({ status })} />
        </div>
        <Command.List className={styles.list} label="Agents" hidden={entries.length === 0}>
          {entries.map((entry) => (
            <Row key={entry.id} {...entry} />
          ))}
        </Command.List>
        {entries.length === 0 && (
          <EmptyState role="status" icon={<SearchX />} title="Nothing matches">
            <Button onClick={clearFilters} onKeyDown={keepKeys}>
              Clear the filters
            </Button>
          </EmptyState>
        )}
      </Command>
    </Page>
  );
}

interface StatusFilterProps {
  entries: Entry[];
  value: Filters['status'];
  onChange(status: Filters['status']): void;
}

function StatusFilter({ entries, value, onChange }: StatusFilterProps) {
  const counts = STATUSES.map((status) => ({
    status,
    count: entries.filter((entry) => hasStatus(entry, status)).length,
  }));
  return (
    <RadioGroup.Root
      className={styles.statuses}
      aria-label="Status"
      orientation="horizontal"
      value={value}
      onValueChange={onChange}
      // A click on the chosen status changes nothing, and must not take the focus either.
      onMouseDown={(event) => event.preventDefault()}
    >
      <RadioGroup.Item value="all">
        All <span className={styles.count}>{entries.length}</span>
      </RadioGroup.Item>
      {counts
        .filter(({ status, count }) => count > 0 || status === value)
        .map(({ status, count }) => (
          <RadioGroup.Item key={status} value={status} aria-label={`${STATUS_LABELS[status]} ${count}`}>
            <StatusMark status={{ status }} still />
            {STATUS_LABELS[status]} <span className={styles.count}>{count}</span>
          </RadioGroup.Item>
        ))}
    </RadioGroup.Root>
  );
}
