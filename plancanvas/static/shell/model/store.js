/**
 * The store holds the page's state. Actions call `update`, and the store runs whatever depends on the change.
 *
 * - A view draws inside `watch`. The store records the keys that the view reads, and runs the view again when one of
 *   them changes. A view lists no keys, so it cannot miss one.
 * - An effect, such as a request or a move of the focus, runs inside `onChange`. An effect names the values that set it
 *   off, and may read any other state without running again for it.
 *
 * Values are compared by identity, so an update replaces a map or an object and never mutates it. Only synchronous
 * reads are recorded, and a view runs again only for state: it must not skip a read because of the DOM or a variable.
 */

/** @import { State } from "./state.js" */

import { initialState } from "./state.js";

/** @typedef {ReturnType<typeof createStore>} Store */
/** @typedef {Map<string | symbol, unknown>} Reads The keys that a function read, each with the value that it got. */
/** @typedef {{run: () => void, reads: Reads}} Watcher */

// A watcher that keeps changing what it reads would otherwise freeze the tab.
const MAX_RUNS_PER_FLUSH = 50;

/**
 * Compares two arrays item by item, and any other values by identity.
 * @param {unknown} a
 * @param {unknown} b
 */
function isShallowEqual(a, b) {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** @param {(error: unknown) => void} report Receives what a watcher throws. The other watchers still run. */
export function createStore(report) {
  const values = initialState();
  /** @type {Set<Watcher>} */
  const watchers = new Set();
  /** @type {Reads | null} */
  let currentReads = null;
  let isFlushDue = false;

  const state = new Proxy(values, {
    get(target, key) {
      const value = Reflect.get(target, key);
      if (currentReads && !currentReads.has(key)) currentReads.set(key, value);
      return value;
    },
  });

  /**
   * @param {Reads | null} reads Receives what `run` reads. With null, nothing is recorded.
   * @param {() => void} run
   */
  function recordReads(reads, run) {
    const outerReads = currentReads;
    currentReads = reads;
    try {
      run();
    } finally {
      currentReads = outerReads;
    }
  }

  /** @param {Reads} reads */
  function isStale(reads) {
    for (const [key, value] of reads) if (!Object.is(Reflect.get(values, key), value)) return true;
    return false;
  }

  /** @param {Watcher} watcher */
  function runWatcher(watcher) {
    watcher.reads = new Map();
    try {
      recordReads(watcher.reads, watcher.run);
    } catch (error) {
      report(error);
    }
  }

  /**
   * Changes the state now. The watchers run once the caller has finished.
   * @param {Partial<State>} patch
   */
  function update(patch) {
    Object.assign(values, patch);
    if (isFlushDue) return;
    isFlushDue = true;
    queueMicrotask(() => isFlushDue && flush());
  }

  /**
   * Runs the stale watchers now, for a caller that goes on to focus what they draw. A watcher runs only when all those
   * that were added before it are up to date.
   */
  function flush() {
    /** @type {Map<Watcher, number>} */
    const runCounts = new Map();
    const isDue = (/** @type {Watcher} */ watcher) =>
      runCounts.get(watcher) !== MAX_RUNS_PER_FLUSH && isStale(watcher.reads);
    for (let watcher = [...watchers].find(isDue); watcher; watcher = [...watchers].find(isDue)) {
      const runCount = (runCounts.get(watcher) ?? 0) + 1;
      runCounts.set(watcher, runCount);
      runWatcher(watcher);
      if (runCount === MAX_RUNS_PER_FLUSH) report(new Error("A watcher keeps changing the state that it reads."));
    }
    isFlushDue = false;
  }

  /**
   * Runs `draw` now, and again whenever a key that its last run read has changed.
   * @param {() => void} draw
   * @returns {() => void} A function that stops the watching.
   */
  function watch(draw) {
    const watcher = { run: draw, reads: new Map() };
    watchers.add(watcher);
    runWatcher(watcher);
    return () => watchers.delete(watcher);
  }

  /**
   * Runs `effect` now, and again whenever `select` returns another value. What `effect` reads is not watched.
   * @template T
   * @param {() => T} select Returns one value, or an array of several.
   * @param {(value: T) => void} effect
   */
  function onChange(select, effect) {
    /** @type {{value: T} | undefined} */
    let last;
    watch(() => {
      const value = select();
      if (last && isShallowEqual(value, last.value)) return;
      last = { value };
      recordReads(null, () => effect(value));
    });
  }

  /**
   * Wraps a part of a view, so that its elements keep their focus and selection. The wrapper skips `draw` while the
   * argument is equal as JSON and the state that `draw` read is unchanged.
   * @template T
   * @param {(value: T) => void} draw
   * @returns {(value: T) => void}
   */
  function memoize(draw) {
    /** @type {{json: string, reads: Reads} | undefined} */
    let last;
    return (value) => {
      const json = JSON.stringify(value);
      try {
        if (last && last.json === json && !isStale(last.reads)) return;
        last = { json, reads: new Map() };
        recordReads(last.reads, () => draw(value));
      } finally {
        // The calling view depends on these keys too, also when `draw` was skipped.
        for (const [key, seen] of last?.reads ?? []) if (!currentReads?.has(key)) currentReads?.set(key, seen);
      }
    };
  }

  /** @param {string} text */
  function warn(text) {
    update({ notice: { text, tone: "warn" } });
  }

  return { state, update, flush, watch, onChange, memoize, warn, report };
}
