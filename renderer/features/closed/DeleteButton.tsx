import { useState } from 'react';
import { Button } from '../../ui/Button';

interface Props {
  label: string;
  confirmation: string;
  onDelete(): void;
}

/** Asks for confirmation. Cancel takes the first button's place, so that a double click deletes nothing. */
export function DeleteButton({ label, confirmation, onDelete }: Props) {
  const [asking, setAsking] = useState(false);
  function confirm() {
    setAsking(false);
    onDelete();
  }
  return (
    <>
      {asking && (
        <Button variant="danger" onClick={({ detail: clicks }) => clicks < 2 && confirm()}>
          {confirmation}
        </Button>
      )}
      <Button variant="quiet" onClick={() => setAsking(!asking)}>
        {asking ? 'Cancel' : label}
      </Button>
    </>
  );
}
