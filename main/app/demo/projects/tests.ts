// The check of the demo's projects. It really runs their tests, so its verdict follows the files.
const RUNNER = `import { readdirSync } from 'node:fs';

let [passed, failed] = [0, 0];
globalThis.test = (name, actual, expected) => {
  if (actual === expected) passed++;
  else failed++;
  console.log(actual === expected ? \`✓ \${name}\` : \`✗ \${name}: expected \${expected}, got \${actual}\`);
};
for (const file of readdirSync('test')) if (file.endsWith('.test.js')) await import(\`./\${file}\`);
console.log(\`\\n\${passed} passed, \${failed} failed\`);
process.exitCode = failed > 0 ? 1 : 0;
`;

export const CHECKED_PROJECT = {
  'package.json': '{ "type": "module" }\n',
  'codemux.json': '{ "check": "node test/run.js" }\n',
  'test/run.js': RUNNER,
};
