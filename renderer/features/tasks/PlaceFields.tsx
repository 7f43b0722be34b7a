// Where a new task runs: on a new branch from a base, on an existing branch, or in the project's folder.
import type { Branch } from '../../../protocol/worktrees';
import form from '../../ui/form.module.css';
import { type Option, SearchSelect } from '../../ui/SearchSelect';
import { useMachine } from '../machine/context';
import { useLookup } from '../machine/useLookup';
import type { Choices, Place } from './choices';
import { Row, Segments } from './Row';
import { edit } from './starting';
import styles from './TaskForm.module.css';

const PLACES: Record<Place, string> = { new: 'New branch', existing: 'Existing branch', folder: 'This folder' };

interface Props {
  /** Null unless the project is a git repository. */
  repository: string | null;
  choices: Choices;
  /** Undefined until the user edits the name. */
  branch: string | undefined;
  branchFromPrompt: string;
  onBranchChange(branch: string): void;
}

/** A remote's branch is left out if there is a local one of its name, which is the one that would be checked out. */
function existingOptions(branches: Branch[]): Option[] {
  const local = new Set(branches.flatMap(({ name, remote }) => (remote ? [] : name)));
  return branches
    .filter(({ name, remote }) => !remote || !local.has(name.slice(remote.length + 1)))
    .map(({ name, available }) => ({ value: name, ...(!available && { note: 'in use', disabled: true }) }));
}

export function PlaceFields({ repository, choices, branch, branchFromPrompt, onBranchChange }: Props) {
  const machine = useMachine();
  const { place, places, base, existingBranch, agents } = choices;
  const known = useLookup('repository.branches', repository ? { path: repository } : null);
  const defaultBase = known?.default_base ?? 'the default branch';
  const otherBases = known?.branches.flatMap(({ name }) => (name === defaultBase ? [] : { value: name }));
  return (
    <Row label="Work in">
      <div className={styles.line}>
        <Segments
          labels={PLACES}
          value={place}
          enabled={places}
          onChange={(chosen) => edit(machine, { place: chosen })}
        />
        <span className={`${styles.aside} truncate`}>
          {place === 'folder' && (places.length > 1 ? 'No worktree' : 'Not a git repository')}
          {place !== 'folder' && (agents.length > 1 ? 'A worktree for each agent' : 'In its own worktree')}
        </span>
      </div>
      {place === 'new' && (
        <div className={styles.line}>
          <input
            className={form.input}
            aria-label="Branch name"
            placeholder={branchFromPrompt || (agents.length > 0 ? 'Named after the prompt' : 'Branch name')}
            autoComplete="off"
            spellCheck={false}
            value={branch ?? branchFromPrompt}
            onChange={({ target }) => onBranchChange(target.value)}
          />
          {agents.length === 0 ? (
            <span className={form.hint}>from the commit that is checked out</span>
          ) : (
            <>
              <span className={form.hint}>from</span>
              <SearchSelect
                label="Base"
                value={base}
                placeholder={defaultBase}
                options={otherBases && [{ value: '', label: defaultBase, note: 'default' }, ...otherBases]}
                acceptsAny
                onChange={(chosen) => edit(machine, { base: chosen })}
              />
            </>
          )}
        </div>
      )}
      {place === 'existing' && (
        <SearchSelect
          label="Branch"
          value={existingBranch}
          placeholder="Choose a branch…"
          options={known && existingOptions(known.branches)}
          acceptsAny
          onChange={(chosen) => edit(machine, { existingBranch: chosen })}
        />
      )}
    </Row>
  );
}
