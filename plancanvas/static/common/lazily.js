/**
 * Returns a function that makes a value on first use. This suits slow values that may not be needed, such as those of
 * `Intl`.
 * @template T
 * @param {() => T} make
 */
export function lazily(make) {
  /** @type {T | undefined} */
  let made;
  return () => {
    made ??= make();
    return made;
  };
}
