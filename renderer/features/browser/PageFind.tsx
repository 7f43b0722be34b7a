import { useState } from 'react';
import type { Params } from '../../../protocol/methods';
import { useMachine } from '../machine/context';
import { FindField, NO_QUERY } from '../navigation/FindField';

const NO_MATCHES = { resultIndex: -1, resultCount: 0 };

/** The browser selects one match at a time, and does not count them. */
export function PageFind({ paneId, workspaceId: workspace_id }: { paneId: string; workspaceId: string }) {
  const machine = useMachine();
  const [query, setQuery] = useState(NO_QUERY);
  const [isFound, setFound] = useState(true);

  async function find(wanted: typeof NO_QUERY, from: Params<'browser_view.find'>['from']): Promise<void> {
    const { text, caseSensitive: case_sensitive } = wanted;
    setQuery(wanted);
    const result = await machine.act('browser_view.find', { workspace_id, text, case_sensitive, from });
    setFound(!!result?.found);
  }

  return (
    <FindField
      paneId={paneId}
      query={query}
      results={isFound ? undefined : NO_MATCHES}
      enterStep={1}
      onChange={(wanted) => find(wanted, 'top')}
      onStep={(step) => find(query, step > 0 ? 'next' : 'previous')}
    />
  );
}
