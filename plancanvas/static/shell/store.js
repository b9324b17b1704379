/** This tab's one store. `model/state.js` says what is in it. */

import { createStore } from "./model/store.js";

export const store = createStore((error) => reportError(error));
export const { state, update, flush, watch, onChange, memoize, warn } = store;
