import { History } from 'lucide-react';
import { Button } from '../../ui/Button';
import list from '../../ui/RowList.module.css';
import { togglePage } from '../../ui/state';
import { useView } from '../machine/context';

/** The sidebar's link to the Closed page. It is shown only while something can be reopened. */
export function ClosedLink() {
  const count = useView((view) => view.closed_count);
  if (count === 0) return null;
  return (
    <Button variant="quiet" className={list.link} onClick={() => togglePage('closed')}>
      <History /> Closed · {count}
    </Button>
  );
}
