import { ALLOW, DENY } from '../../../protocol/choices';
import type { Commands } from '../commands/registry';
import { showNext } from '../navigation/navigation';
import { answerByKey, goToQuestion } from './actions';

export const questionCommands = {
  'attention.next': showNext,
  'question.next': goToQuestion,
  'question.allow': (machine) => answerByKey(machine, ALLOW.id),
  'question.deny': (machine) => answerByKey(machine, DENY.id),
} satisfies Commands;
