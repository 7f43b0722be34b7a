import type { Services } from '../../services';
import type { Handlers } from '../connection';

export function integrationHandlers(_services: Services) {
  return {} satisfies Partial<Handlers>;
}
