import type { UsageLimit } from '../../../protocol/usage-limit';
import { useLimitLine } from './useLimitLine';

export function LimitLine({ limit }: { limit: UsageLimit }) {
  return `${useLimitLine(limit)}${limit.continued_by ? ' · will continue' : ''}`;
}
