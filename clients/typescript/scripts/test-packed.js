// Packs the client, installs it in an empty project, and type-checks and runs the tests there. They then see
// only what a user gets.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const project = mkdtempSync(join(tmpdir(), 'socialsvc-client-'));
const env = { ...process.env, SERVICE_BINARY: resolve('.build/socialsvc') };

/**
 * @param {string} command
 * @param {string[]} args
 */
const run = (command, args, cwd = project) => execFileSync(command, args, { cwd, env, stdio: 'inherit' });

try {
  run('npm', ['pack', '--silent', '--pack-destination', project], '.');
  const tarballs = readdirSync(project).map((name) => `./${name}`);
  writeFileSync(join(project, 'package.json'), '{"private": true, "type": "module"}');
  run('npm', ['install', '--offline', '--no-audit', '--no-fund', ...tarballs]);
  for (const name of ['@types', 'jsdom', 'react', 'react-dom', 'typescript', 'ws']) {
    symlinkSync(resolve('node_modules', name), join(project, 'node_modules', name));
  }

  cpSync('test', join(project, 'test'), { recursive: true });
  const tests = readdirSync('test').filter((name) => name.endsWith('.test.js')).map((name) => join('test', name));
  const strictly = ['--noEmit', '--strict', '--allowJs', '--checkJs', '--skipLibCheck', '--module', 'nodenext'];
  run(resolve('node_modules/.bin/tsc'), [...strictly, '--types', 'node', ...tests]);
  run(process.execPath, ['--test', '--test-reporter=spec', '--test-timeout=120000', ...tests]);
} finally {
  rmSync(project, { recursive: true, force: true });
}
