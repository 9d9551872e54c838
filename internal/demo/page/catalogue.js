// The text of the posts and comments that the user may see, as it was last read. The service's rows have only ids.
import { readPosts } from './forum.js';

/** @import {Account, Post} from './forum.js' */

export class Catalogue {
  /** @type {Post[]} newest first */
  posts = [];
  #started = 0;
  #newest = 0;
  #account;
  #onChange;

  /**
   * @param {Account | undefined} account
   * @param {(posts: Post[]) => void} onChange
   */
  constructor(account, onChange) {
    this.#account = account;
    this.#onChange = onChange;
  }

  /** Reads them all again. A reply that a later one has overtaken is dropped. */
  async read() {
    const turn = ++this.#started;
    const posts = await readPosts(this.#account);
    if (turn < this.#newest) return this.posts;
    this.#newest = turn;
    if (JSON.stringify(posts) !== JSON.stringify(this.posts)) {
      this.posts = posts;
      this.#onChange(posts);
    }
    return posts;
  }

  /** @param {{entityType?: string, entityId?: string}} row */
  find({ entityType, entityId }) {
    return this.posts.find((post) => post.type === entityType && post.id === entityId);
  }

  /**
   * Pairs rows with their posts, in order. The API takes any id, so a row may name none, and is then left out.
   * @template {import('socialsvc-client').Entity} Row
   * @param {readonly Row[]} rows
   */
  pairKnown(rows) {
    return rows.flatMap((row) => {
      const post = this.find(row);
      return post ? [{ row, post }] : [];
    });
  }

  /**
   * Like `pairKnown`, but first reads again if a row is new.
   * @template {import('socialsvc-client').Entity} Row
   * @param {readonly Row[]} rows
   */
  async pair(rows) {
    if (!rows.every((row) => this.find(row))) await this.read();
    return this.pairKnown(rows);
  }

  /**
   * Returns the post at the top of a comment's thread, if the user may see it.
   * @param {Post | undefined} post
   * @returns {Post | undefined}
   */
  threadOf(post) {
    if (post?.type !== 'comment') return post;
    const [entityType, entityId] = (post.parent ?? '').split(':');
    return this.threadOf(this.find({ entityType, entityId }));
  }
}
