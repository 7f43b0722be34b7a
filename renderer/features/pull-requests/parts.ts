// The icon and the words for each part of a pull request's status. No two states share an icon.
import {
  ArrowUpFromLine,
  Check,
  Clock,
  FileDiff,
  GitMerge,
  GitPullRequest,
  GitPullRequestArrow,
  GitPullRequestClosed,
  GitPullRequestDraft,
  History,
  MessageSquare,
  ThumbsUp,
  UserRoundSearch,
  X,
} from 'lucide-react';
import type { PullRequest, PullRequestChecks } from '../../../protocol/pull-requests';
import type { BadgeProps } from '../../ui/Badge';
import { counted } from '../../ui/text';

interface Part extends Pick<BadgeProps, 'icon' | 'label' | 'tone'> {
  name: 'checks' | 'review' | 'comments' | 'unpushed';
  /** The label on a card, which has little room. */
  short: string;
  detail?: string;
}
type Look = Omit<Part, 'name'>;

export function headingOf({ number, state, draft, queued }: PullRequest): Pick<Part, 'icon' | 'label' | 'tone'> {
  if (state === 'merged') return { icon: GitMerge, label: `#${number} Merged`, tone: 'good' };
  if (state === 'closed') return { icon: GitPullRequestClosed, label: `#${number} Closed` };
  if (queued) return { icon: GitPullRequestArrow, label: `#${number} Queued` };
  return draft
    ? { icon: GitPullRequestDraft, label: `#${number} Draft` }
    : { icon: GitPullRequest, label: `#${number}` };
}

function checksLook({ state, total, pending, failed, outdated }: PullRequestChecks): Look {
  const detail = {
    failed: failed.join('\n'),
    pending: `${total - pending} of ${total} done`,
    passed: counted(total, 'check'),
  }[state];
  const label = `CI ${state === 'pending' ? 'running' : state}`;
  if (outdated) return { icon: History, short: 'CI', label: `${label} on an older commit`, detail };
  const looks = {
    failed: { icon: X, tone: 'bad' },
    pending: { icon: Clock },
    passed: { icon: Check, tone: 'good' },
  } as const;
  return { ...looks[state], short: 'CI', label, detail };
}

const REVIEWS: Record<NonNullable<PullRequest['review']>, Look> = {
  approved: { icon: ThumbsUp, short: 'Approved', label: 'Approved', tone: 'good' },
  changes_requested: { icon: FileDiff, short: 'Changes', label: 'Changes requested', tone: 'warning' },
  required: { icon: UserRoundSearch, short: 'Review', label: 'Review required' },
};

export function partsOf({ state, checks, review, comments, unpushed }: PullRequest): Part[] {
  const parts: Part[] = [];
  if (checks) parts.push({ name: 'checks', ...checksLook(checks) });
  if (review && state === 'open') parts.push({ name: 'review', ...REVIEWS[review] });
  if (comments > 0) {
    const label = counted(comments, 'comment');
    parts.push({ name: 'comments', icon: MessageSquare, short: String(comments), label, tone: 'warning' });
  }
  if (unpushed > 0) {
    const label = counted(unpushed, 'unpushed commit');
    parts.push({ name: 'unpushed', icon: ArrowUpFromLine, short: String(unpushed), label });
  }
  return parts;
}
