// The Changes page, and the part of it that other pages embed.
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Scope } from '../../../protocol/changes';
import type { WorkspaceView } from '../../../protocol/view';
import { IconButton } from '../../ui/Button';
import { Page } from '../../ui/Page';
import { chooseChanges, closePage, useUi } from '../../ui/state';
import { spelledOut } from '../../ui/text';
import { useKeys } from '../../ui/useKeys';
import { usePanes } from '../machine/context';
import { workspaceTitle } from '../machine/names';
import { ActionBar } from './ActionBar';
import { useComments } from './comments';
import { Files } from './Files';
import { NoChanges } from './NoChanges';
import styles from './Review.module.css';
import { SendBar } from './SendBar';
import { SkippedNote, TurnHeader } from './TurnHeader';
import { TurnList } from './TurnList';
import { type ChangesQuery, useChanges } from './useChanges';
import { useTurns } from './useTurns';

const takeFocus = (element: HTMLElement | null) => element?.focus();
const chooseScope = (scope: Scope) => chooseChanges({ scope });

interface BodyProps {
  workspace: WorkspaceView;
  query: ChangesQuery;
  choose?(scope: Scope): void;
  turns?: ReactNode;
  header?: ReactNode;
}

function Body({ workspace, query, choose, turns, header }: BodyProps) {
  const { changes, refreshes } = query;
  const panes = usePanes(workspace.tabs);
  const hasContent = (changes?.files.length ?? 0) + useComments(workspace.id).length > 0;
  return (
    <div className={styles.review} aria-busy={query.isSwitching}>
      <Files
        {...{ workspaceId: workspace.id, changes, refreshes, turns, header }}
        empty={<NoChanges query={query} folder={workspace.path} choose={choose} />}
      />
      {(hasContent || turns) && (
        <SendBar workspaceId={workspace.id} panes={panes} root={changes?.root ?? workspace.path} />
      )}
    </div>
  );
}

export function EmbeddedReview({ workspace, scope }: { workspace: WorkspaceView; scope: Scope }) {
  return <Body workspace={workspace} query={useChanges(workspace, { scope })} />;
}

export function Review({ workspace }: { workspace: WorkspaceView }) {
  const panes = usePanes(workspace.tabs);
  const chosen = useUi((ui) => ui.changes);
  const turns = useTurns(workspace.id);
  const query = useChanges(
    workspace,
    chosen,
    turns.some(({ turn, ended_at }) => turn === chosen.turn && ended_at !== null),
  );
  const { result, changes, refresh } = query;
  // Until the chosen view has been read, the one before it stays, with its own header.
  const shownTurn = turns.find(({ turn }) => turn === result?.params.turn);

  const [baseBranch, setBaseBranch] = useState<string | null>(null);
  if (changes && changes.base_branch !== baseBranch) setBaseBranch(changes.base_branch);
  const views = new Map<Scope, string>([
    ['unseen', 'Since I last looked'],
    ['uncommitted', 'Uncommitted'],
  ]);
  if (baseBranch) views.set('branch', `Against ${spelledOut(baseBranch)}`);
  const scopes = [...views.keys()];
  // The core gives another view in place of one that the repository does not have.
  const scope = (result?.params.scope === chosen.scope && changes?.scope) || chosen.scope;

  const [beforeTurns, setBeforeTurns] = useState<Scope>('unseen');
  if (scope && scope !== 'turn' && scope !== beforeTurns) setBeforeTurns(scope);
  const chooseTurn = (turn?: number) => chooseChanges(turn ? { scope: 'turn', turn } : { scope: beforeTurns });
  const nextScope = (step: number) =>
    chooseScope(scopes.at((scopes.indexOf(beforeTurns) + (scope === 'turn' ? 0 : step)) % scopes.length) ?? 'unseen');
  useKeys({ b: ({ shiftKey }) => nextScope(shiftKey ? -1 : 1), Escape: closePage });

  const tools = (
    <>
      <span className={`${styles.workspace} truncate`}>{workspaceTitle(workspace, panes)}</span>
      {(changes || workspace.git) && (
        <fieldset className={styles.scopes} aria-label="Compare">
          {[...views].map(([one, label]) => (
            <button
              key={one}
              type="button"
              className="truncate"
              aria-pressed={one === scope}
              onClick={() => chooseScope(one)}
            >
              {label}
            </button>
          ))}
        </fieldset>
      )}
      <IconButton icon={RefreshCw} label="Refresh" aria-keyshortcuts="R" onClick={refresh} />
    </>
  );
  return (
    <Page title="Changes" tools={tools}>
      <div ref={takeFocus} className={styles.page} tabIndex={-1}>
        <ActionBar workspace={workspace} query={query} />
        <Body
          workspace={workspace}
          query={query}
          choose={chooseScope}
          turns={
            turns.length > 0 && (
              <TurnList workspaceId={workspace.id} turns={turns} chosen={chosen.turn} choose={chooseTurn} />
            )
          }
          header={
            shownTurn ? (
              <TurnHeader key={shownTurn.turn} workspaceId={workspace.id} turn={shownTurn} />
            ) : (
              <SkippedNote skipped={changes?.skipped ?? []} />
            )
          }
        />
      </div>
    </Page>
  );
}
