// Writes the two things that are generated and committed: the types of api/openapi.yaml, and the compiled client
// that the demo embeds. With --check it changes neither, and fails if one is out of date.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import openapiTS, { astToString } from 'openapi-typescript';

const checking = process.argv.includes('--check');
const demoCopy = '../../internal/demo/client';

/**
 * Gives a file this text, or removes it if there is none.
 * @param {string} path
 * @param {string | undefined} text
 */
function sync(path, text) {
  if (text === (existsSync(path) ? readFileSync(path, 'utf8') : undefined)) return;
  if (checking) {
    console.error(`${path} is out of date: run "npm run generate" and commit the result`);
    process.exitCode = 1;
  } else if (text === undefined) {
    rmSync(path);
  } else {
    writeFileSync(path, text);
  }
}

/** @param {string} source */
const notice = (source) => `// Generated from ${source} by "npm run generate". Do not edit.\n`;

const types = await openapiTS(new URL('../../../api/openapi.yaml', import.meta.url));
sync('src/schema.ts', notice('api/openapi.yaml') + astToString(types));

rmSync('dist', { recursive: true, force: true });
execFileSync('npm', ['run', '--silent', 'build'], { stdio: 'inherit' });

const modules = new Map(
  readdirSync('dist')
    .filter((name) => name.endsWith('.js') && !['schema.js', 'types.js', 'react.js'].includes(name)) // only types, and React's hooks
    .map((name) => [name, notice('clients/typescript/src') + readFileSync(join('dist', name), 'utf8')]),
);
mkdirSync(demoCopy, { recursive: true });
for (const name of new Set([...modules.keys(), ...readdirSync(demoCopy)])) sync(join(demoCopy, name), modules.get(name));
