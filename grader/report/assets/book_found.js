// On arrival from a search, marks the words that were found in the section that holds them.
addEventListener("load", () => {
  const stems = new URLSearchParams(location.search).get("found")?.split(" ").filter(Boolean) ?? [];
  if (stems.length === 0 || !CSS.highlights) return;
  const HEADING = "h1, h2, h3, h4, h5, h6";
  const main = document.querySelector("main"), pattern = anyWordPattern(stems), ranges = [];
  const start = document.getElementById(decodeURIComponent(location.hash.slice(1)))?.closest(HEADING);

  // Over a block's whole text, since the colours of code cut a name such as tl.load in pieces.
  function markIn(block) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    let node = walker.nextNode(), passed = 0;
    const placeOf = (offset) => {
      for (; offset > passed + node.length; node = walker.nextNode()) passed += node.length;
      return [node, offset - passed];
    };
    for (const match of block.textContent.matchAll(pattern)) {
      const words = new Range();
      words.setStart(...placeOf(match.index));
      words.setEnd(...placeOf(match.index + match[0].length));
      ranges.push(words);
    }
  }

  let block = start ?? main.firstElementChild;
  do {
    markIn(block);
    block = block.nextElementSibling;
  } while (block && !block.matches(HEADING));
  CSS.highlights.set("found", new Highlight(...ranges));

  // After Back or a reload, the reader's own place matters more.
  if (ranges.length === 0 || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  start?.firstElementChild.scrollIntoView();
  const {bottom} = ranges[0].getBoundingClientRect();
  if (bottom > innerHeight) scrollBy(0, bottom - innerHeight / 2);
});
