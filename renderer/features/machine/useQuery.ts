import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../protocol/errors';
import type { Method, Params, Result } from '../../../protocol/methods';
import { useMachine } from './context';

export type Reading<Value> = { value: Value } | { problem: string };

/**
 * The core's latest answer, asked for again whenever `revision` changes; undefined until the first one. Only one
 * question is out at a time, so a held key or a busy agent cannot pile up runs of git.
 */
export function useQuery<M extends Method>(method: M, params: Params<M>, revision: unknown) {
  const machine = useMachine();
  const [reading, setReading] = useState<Reading<Result<M>> & { params: Params<M> }>();
  const previous = useRef(Promise.resolve());
  const question = JSON.stringify(params);

  useEffect(() => {
    let wanted = true;
    previous.current = previous.current.then(async () => {
      if (!wanted) return;
      const params: Params<M> = JSON.parse(question);
      const outcome = await machine.client.call(method, params).then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
      setReading({ ...outcome, params });
    });
    return () => {
      wanted = false;
    };
  }, [method, question, revision]);

  return reading;
}
