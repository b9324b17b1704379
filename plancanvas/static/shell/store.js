/** This tab's one store. `model/state.js` lists the state, and `model/store.js` explains views and effects. */

import { createStore } from "./model/store.js";

export const store = createStore((error) => reportError(error));
export const { state, update, flush, watch, onChange, memoize, warn } = store;
