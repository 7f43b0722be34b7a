// The least of an app, for tests that freeze or kill one: watches terminal `a`, and prints the number of each report.
import { homePaths } from '../system/home';
import { connectTerminals } from './terminals';

const [home, keeperScript, launch] = process.argv.slice(2);
const onEvent = ({ type, terminal }) => type === 'reported' && console.log(String(terminal.reports.serial));

connectTerminals({ paths: homePaths(home), keeperScript, scrollback: 1000, onEvent }).then((terminals) => {
  terminals.startEvents();
  const viewer = { snapshot: () => console.log('watching'), output: (data) => attachment.ack(data.length) };
  const attachment = terminals.attach('a', { cols: 80, rows: 24 }, viewer);
  return terminals.start('a', JSON.parse(launch));
});
