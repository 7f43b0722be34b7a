// What the reader must know about a turn before trusting its diff.
import { CircleAlert, CircleStop, CircleX, ClockAlert, FileQuestionMark, type LucideIcon, Users } from 'lucide-react';
import { isNotable } from '../../../protocol/changes-files';
import type { SkippedPath, TurnListing } from '../../../protocol/turns';
import { counted, spelledOut } from '../../ui/text';

export interface TurnMark {
  icon: LucideIcon;
  label: string;
  explanation: string;
}

const SKIP_REASONS: Record<SkippedPath['reason'], string> = {
  ignored: 'ignored by git',
  huge: 'too large',
  too_many: 'too many new files',
  unreadable: 'could not be read',
  repository: 'a repository of its own',
};

export const skippedLine = ({ path, reason }: SkippedPath): string => `${spelledOut(path)}: ${SKIP_REASONS[reason]}`;

export const promptOf = ({ prompt }: TurnListing): string => prompt?.trim() || 'No prompt was reported';

export function marksOf({ outcome, shared_with, late, skipped, problem }: TurnListing): TurnMark[] {
  const notable = skipped.filter(isNotable).length;
  const marks = [
    outcome === 'failed' && { icon: CircleX, label: 'Failed', explanation: 'The agent stopped with an error.' },
    outcome === 'interrupted' && { icon: CircleStop, label: 'Interrupted', explanation: 'The agent did not finish.' },
    shared_with.length > 0 && {
      icon: Users,
      label: 'Shared folder',
      explanation: `May include others’ edits (${shared_with.join(', ')}).`,
    },
    late && {
      icon: ClockAlert,
      label: 'Late snapshot',
      explanation: 'May miss edits, or include others.',
    },
    notable > 0 && { icon: FileQuestionMark, label: `${counted(notable, 'path')} skipped`, explanation: '' },
    problem !== null && { icon: CircleAlert, label: 'No diff', explanation: '' },
  ];
  return marks.filter((mark) => mark !== false);
}
