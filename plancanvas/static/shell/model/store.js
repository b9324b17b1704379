/** Holds the state. Views watch it and draw; actions update it. */

/** @import { State } from "./state.js" */

import { initialState } from "./state.js";

/** @typedef {ReturnType<typeof createStore>} Store */

/** @param {(error: unknown) => void} report Gets what a watcher throws. The other watchers go on. */
export function createStore(report) {
  const state = initialState();
  /** @type {{keys: (keyof State)[], draw: () => void}[]} */
  const watchers = [];
  /** @type {Set<string>} */
  let changed = new Set();

  /** @param {() => void} draw */
  function run(draw) {
    try {
      draw();
    } catch (error) {
      report(error);
    }
  }

  /** @param {Partial<State>} patch */
  function update(patch) {
    for (const [key, value] of Object.entries(patch)) {
      if (Reflect.get(state, key) === value) continue;
      Reflect.set(state, key, value);
      if (!changed.size) queueMicrotask(flush);
      changed.add(key);
    }
  }

  /** Draws now, for a caller that goes on to focus what is drawn. */
  function flush() {
    const keys = changed;
    changed = new Set();
    for (const watcher of watchers) if (watcher.keys.some((key) => keys.has(key))) run(watcher.draw);
  }

  /**
   * @param {(keyof State)[]} keys
   * @param {() => void} draw
   */
  function watch(keys, draw) {
    watchers.push({ keys, draw });
    run(draw);
  }

  /** @param {string} text */
  function warn(text) {
    update({ notice: { text, tone: "warn" } });
  }

  return { state, update, flush, watch, warn, report };
}
