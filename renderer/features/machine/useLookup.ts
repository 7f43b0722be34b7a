import { useEffect, useState } from 'react';
import type { Method, Params, Result } from '../../../protocol/methods';
import { useMachine } from './context';

/** The core's answer to a question that changes as the user types. A late answer never replaces a newer one. */
export function useAnswer<M extends Method>(method: M, params: Params<M> | null): Result<M> | undefined {
  const machine = useMachine();
  const [answer, setAnswer] = useState<Result<M>>();
  const question = params && JSON.stringify(params);

  useEffect(() => {
    if (!question) return undefined;
    let current = true;
    // These answers only assist; submitting reports whatever is wrong.
    machine.client
      .call(method, JSON.parse(question))
      .catch(() => undefined)
      .then((result) => current && setAnswer(result));
    return () => {
      current = false;
    };
  }, [method, question]);

  return question ? answer : undefined;
}
