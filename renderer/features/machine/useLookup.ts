import { useEffect, useState } from 'react';
import type { Method, Params, Result } from '../../../protocol/methods';
import { useMachine } from './context';

/**
 * Calls the core whenever `params` change, as they do while the user types. A late result never replaces a newer one.
 */
export function useLookup<M extends Method>(method: M, params: Params<M> | null): Result<M> | undefined {
  const machine = useMachine();
  const [latest, setLatest] = useState<Result<M>>();
  const paramsJson = params && JSON.stringify(params);

  useEffect(() => {
    if (!paramsJson) return undefined;
    let current = true;
    // Errors are ignored: these results are only hints, and submitting the form reports whatever is wrong.
    machine.client
      .call(method, JSON.parse(paramsJson))
      .catch(() => undefined)
      .then((result) => current && setLatest(result));
    return () => {
      current = false;
    };
  }, [method, paramsJson]);

  return paramsJson ? latest : undefined;
}
