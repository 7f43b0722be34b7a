import type { Services } from '../../services';
import type { Handlers } from '../connection';

export function changesHandlers(_services: Services) {
  return {} satisfies Partial<Handlers>;
}
