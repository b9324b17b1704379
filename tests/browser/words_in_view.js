// The oracle for "seen": the page's words, and which of them have been in the viewport. It asks the browser what is
// under each end of a word, and shares no code with the page.
window.wordsInView = (() => {
  const sighted = new Set();
  let known = null;
  new MutationObserver(() => (known = null)).observe(document.body, { subtree: true, childList: true });

  /** Each word with its letters. Struck text is left out, so the numbering is the same with Show words on. */
  function words() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const letters = [];
    let [text, block] = ["", null];
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.parentElement.closest(".ghost, .added-by-us, .diagram, .empty, annotation, script, style")) continue;
      const own = node.parentElement.closest("td, th, li, p, dt, dd, summary, h1, h2, h3, h4, h5, h6, .line, div");
      if (own !== block) [text, block, letters[letters.length]] = [`${text} `, own, null];
      text += node.data;
      for (let at = 0; at < node.length; at++) letters.push([node, at]);
    }
    return [...text.matchAll(/\p{Script=Han}|[\p{Script=Latin}\p{N}]+/gu)].map(({ 0: word, index }) => ({
      word,
      ends: [letters[index], letters[index + word.length - 1]],
    }));
  }

  function shows([node, at]) {
    const range = new Range();
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    const middle = y + height / 2;
    return (
      middle > 0 && middle < innerHeight && document.elementFromPoint(x + width / 2, middle) === node.parentElement
    );
  }

  return {
    all: () => words().map(({ word }) => word),

    /** Notes what is in view now. Returns the indexes of the words that have not been wholly in view yet. */
    missing(indexes) {
      known ??= words();
      const hasShown = (index, end) => {
        if (!sighted.has(`${index} ${end}`) && shows(known[index].ends[end])) sighted.add(`${index} ${end}`);
        return sighted.has(`${index} ${end}`);
      };
      return indexes.filter((index) => [hasShown(index, 0), hasShown(index, 1)].includes(false));
    },
  };
})();
