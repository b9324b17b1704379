/**
 * For what is slow to make, such as anything of `Intl`, and may not be needed.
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
