import { Check, Copy, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from './Button';

const OUTCOMES = {
  copied: { icon: Check, label: 'Copied' },
  refused: { icon: TriangleAlert, label: 'Could not copy. Allow this page to use the clipboard.' },
};

/** Shows whether the copy worked, until the pointer or the focus leaves the button. */
export function CopyButton({ text, label, className }: { text: string; label: string; className?: string }) {
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>();
  const forget = () => setOutcome(undefined);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('copied');
    } catch {
      setOutcome('refused');
    }
  }

  const face = outcome ? OUTCOMES[outcome] : { icon: Copy, label };
  return <IconButton {...face} className={className} onClick={copy} onBlur={forget} onMouseLeave={forget} />;
}
