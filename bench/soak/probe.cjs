// Loaded into the app and the keeper. On SIGUSR2 it collects garbage, and writes the memory in use to a file.
const { renameSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const v8 = require('node:v8');
const vm = require('node:vm');

process.on('SIGUSR2', () => {
  v8.setFlagsFromString('--expose-gc');
  const collect = vm.runInNewContext('gc');
  // A buffer is freed one collection later than the object that owned it.
  for (let pass = 0; pass < 3; pass++) collect();
  const file = path.join(__dirname, `${process.pid}.json`);
  writeFileSync(`${file}.tmp`, JSON.stringify(process.memoryUsage()));
  renameSync(`${file}.tmp`, file);
});
