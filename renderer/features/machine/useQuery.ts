import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../protocol/errors';
import type { Method, Params, Result } from '../../../protocol/methods';
import { useMachine } from './context';

export type QueryResult<Value> = { value: Value } | { problem: string };

/**
 * The latest result of a call, which is repeated whenever `revision` changes. Undefined until the first result. Only
 * one call runs at a time, so a held key or a busy agent cannot pile up runs of git. Without `params`, no call is made.
 */
export function useQuery<M extends Method>(method: M, params: Params<M> | null, revision: unknown) {
  const machine = useMachine();
  const [result, setResult] = useState<QueryResult<Result<M>> & { params: Params<M>; revision: unknown }>();
  const previous = useRef(Promise.resolve());
  const paramsJson = JSON.stringify(params);

  useEffect(() => {
    let wanted = params !== null;
    previous.current = previous.current.then(async () => {
      if (!wanted) return;
      const params: Params<M> = JSON.parse(paramsJson);
      const outcome = await machine.client.call(method, params).then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
      setResult({ ...outcome, params, revision });
    });
    return () => {
      wanted = false;
    };
  }, [method, paramsJson, revision]);

  return result;
}
