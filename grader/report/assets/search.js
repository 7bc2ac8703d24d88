// The search page. The query is kept in the address, so that Back and a bookmark find it again.
(() => {
  const AT_A_TIME = 20, EXCERPT = 220, BEFORE_MATCH = 60;
  const box = document.querySelector("main input[type=search]");
  const [status, list, more] = ["status", "results", "more"].map((id) => document.getElementById(`search-${id}`));
  const links = () => [...list.querySelectorAll("a")];
  let found;

  function marked(text) {
    return text.split(new RegExp(`(${anyWordPattern(found.stems).source})`, "giu"))
      .map((piece, i) => (i % 2 === 1 ? make("mark", {}, piece) : piece));
  }

  // From a little before the phrase, or else before the first of the words.
  function excerpt(text) {
    const match = [wordPattern(...found.stems), anyWordPattern(found.stems)]
      .map((pattern) => text.search(pattern)).find((at) => at >= 0) ?? 0;
    const start = match < EXCERPT - BEFORE_MATCH ? 0 : text.lastIndexOf(" ", match - BEFORE_MATCH) + 1;
    const end = text.indexOf(" ", start + EXCERPT);
    return `${start > 0 ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
  }

  function result({kind, url, page, heading, text}) {
    const [path, anchor] = url.split("#");
    const words = kind === "chapter" ? `?${new URLSearchParams({found: found.stems.join(" ")})}` : "";
    return make("li", {},
      make("a", {href: path + words + (anchor ? `#${anchor}` : "")},
        heading ? make("small", {}, `${page} `) : [], marked(heading || page)),
      text ? make("p", {}, marked(excerpt(text))) : []);
  }

  function showMore() {
    const shown = list.children.length;
    list.append(...found.results.slice(shown, shown + AT_A_TIME).map(result));
    more.hidden = list.children.length === found.results.length;
  }

  function summary(query) {
    if (found.stems.length === 0) return "Type a term such as “warp”, or a name such as “__syncthreads”.";
    if (found.results.length === 0) return `No results for “${query}”. Try other words.`;
    const whole = counted(found.results.length - found.partial, "result");
    return [found.partial === 0 ? `${whole}.` : `${whole} with every word, and ${found.partial} with some of them.`,
      ...found.corrections.map(([typed, word]) => `The book has no “${typed}”, so these are for “${word}”.`)].join(" ");
  }

  function search() {
    const query = box.value.trim();
    found = searchBook(query);
    list.replaceChildren();
    showMore();
    status.textContent = summary(query);
    document.title = `${query ? `${query} · ` : ""}Search · warpschool`;
    keepInAddress({q: query});
  }

  box.addEventListener("input", search);
  box.form.addEventListener("submit", (event) => {
    event.preventDefault();
    links()[0]?.focus();
  });
  more.addEventListener("click", () => {
    const shown = list.children.length;
    showMore();
    links()[shown].focus();
  });
  document.addEventListener("keydown", (event) => {
    const stops = [box, ...links()], here = stops.indexOf(document.activeElement);
    const next = {ArrowDown: here + 1, ArrowUp: here - 1, Escape: 0}[event.key];
    if (here < 0 || next === here || !stops[next] || event.isComposing || event.altKey) return;
    event.preventDefault();
    stops[next].focus();
  });
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.focus({preventScroll: true});
  search();
})();
