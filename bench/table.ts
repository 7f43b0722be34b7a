// Prints the rows that the benchmarks have recorded, as the table of docs/performance.md.
const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en');

function lineOf({ work, ours, baseline, against, unit, scale = '×', target }) {
  const ratio = scale.endsWith(' more') ? ours - baseline : ((scale === '%' ? 100 : 1) * ours) / baseline;
  // Rounding must not make a figure that misses its target look equal to it.
  const digits = Number(ratio.toPrecision(2)) === target ? 3 : 2;
  const cells = [
    work,
    `${figure(ours)} ${unit}`,
    `${against}: ${figure(baseline)} ${unit}`,
    `${Number(ratio.toPrecision(digits))}${scale}`,
    `${target}${scale}${ratio <= target ? '' : ', **missed**'}`,
  ];
  return `| ${cells.join(' | ')} |`;
}

export default class Table {
  rows = [];

  onTestEnd(_test, { attachments }) {
    for (const { name, body } of attachments) if (name === 'row') this.rows.push(JSON.parse(body));
  }

  onEnd() {
    if (this.rows.length === 0) return;
    const head = ['| Work | Codemux | Baseline | Ratio | Target |', '| - | - | - | - | - |'];
    console.log(['', ...head, ...this.rows.map(lineOf)].join('\n'));
  }
}
