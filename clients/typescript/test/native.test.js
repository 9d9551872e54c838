// Runs the client in a realm without what Hermes lacks, and with a fetch as strict as Expo's.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compileFunction, createContext, runInContext } from 'node:vm';
import ts from 'typescript';
import { until } from './network.js';
import { Service } from './service.js';

const service = new Service();

/** @type {(url: string, init: RequestInit) => Promise<Response>} */
const strictFetch = (url, init) => (/PUT|POST/.test(init.method ?? '') && !init.body ? Promise.reject(new TypeError('no body')) : fetch(url, init));

// A new realm has only the language's own globals, so no TextDecoder, URL or crypto.
const realm = createContext({ AbortController, clearTimeout, fetch: strictFetch, queueMicrotask, setTimeout });
runInContext('Symbol = Object.assign(Symbol.bind(), { iterator: Symbol.iterator, for: Symbol.for })', realm);

/** @type {Map<string, object>} */
const modules = new Map();

/** @param {string} name */
function load(name) {
  const exports = modules.get(name) ?? {};
  if (modules.has(name)) return exports;
  modules.set(name, exports);
  const source = readFileSync(new URL(name, import.meta.resolve('socialsvc-client')), 'utf8');
  const { outputText } = ts.transpileModule(source, { compilerOptions: { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 } });
  compileFunction(outputText, ['exports', 'require'], { parsingContext: realm }).call(undefined, exports, load);
  return exports;
}

const { PagedList, SocialClient, SocialStore } = /** @type {typeof import('socialsvc-client')} */ (load('./index.js'));

/** @param {string} user */
const phone = (user) => new SocialClient({ baseUrl: service.url, token: service.token(user), retries: 0 });

test('every kind of write has a body', async () => {
  const ann = phone('ann');
  const replies = [await ann.like('post', 1), await ann.toggleLike('post', 2), await ann.follow('user', 'bob'), await ann.block('cat'), await ann.mute('cat')];
  assert.deepEqual(replies.map((reply) => reply.changed), [true, true, true, true, true]);
});

test('streamed counts are decoded without TextDecoder', async (t) => {
  assert.equal(runInContext('typeof TextDecoder', realm), 'undefined');
  const store = new SocialStore(phone('ann'));
  t.after(store.subscribe('post', '雪🙂%41', () => undefined));
  await until(() => store.get('post', '雪🙂%41').loaded);
  await phone('bob').like('post', '雪🙂%41');
  await until(() => store.get('post', '雪🙂%41').likeCount === 1);
});

test('lists are walked without Symbol.asyncIterator', async (t) => {
  assert.equal(runInContext('Symbol.asyncIterator', realm), undefined);
  for (const fan of ['a', 'b', 'c']) await phone(fan).follow('user', 'star');
  const list = phone('ann').followers('user', 'star', { limit: 2 });

  // This is what Babel makes of `for await`.
  const rows = list['@@asyncIterator']();
  const walked = [];
  for (let step = await rows.next(); !step.done; step = await rows.next()) walked.push(step.value.userId);
  assert.deepEqual(walked, ['c', 'b', 'a']);

  const paged = new PagedList(list);
  t.after(paged.subscribe(() => undefined));
  await until(() => paged.get().hasMore);
  paged.loadMore();
  await until(() => paged.get().items.length === 3);
});
