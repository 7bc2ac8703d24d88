// The PTX of the selected line, or of its whole kernel. There, each group selects its line.
const ptxPane = (() => {
  const TOUCHES_MEMORY = /^(ld(?!\.param)|st(?!\.param)|atom|red\b|cp\.|wgmma\.mma)/;

  function instructionRow([text, note]) {
    const [, guard = "", opcode, rest] = text.match(/^(@\S+ )?(\S*)(.*)$/s);
    return make("span", {class: "instruction"},
      make("code", {}, guard, make("b", {class: TOUCHES_MEMORY.test(opcode) ? "type" : "keyword"}, opcode), rest),
      note ? make("span", {class: "faint"}, note.replaceAll("`", "")) : "");
  }

  const sourceOf = (line) => document.querySelector(`#L${line} > code`)?.textContent.trim() ?? "";
  const countOf = (groups) => groups.flatMap((group) => group.instructions).filter(([text]) => !text.endsWith(":")).length;

  // The whole listing is long, so it is made once, and is one stop for the Tab key.
  function wholeListing(kernel, select) {
    if (kernel.listing) return kernel.listing;
    const groups = kernel.groups.map(({line, instructions}) => make("div", {class: "group", "data-line": line},
      line > 0 ? make("span", {class: "from"}, make("i", {}, `line ${line}`), make("code", {}, sourceOf(line))) : "",
      instructions.map(instructionRow)));
    const choose = (group) => {
      if (!group || group.dataset.line === "0") return;
      kernel.group = group;
      select({line: Number(group.dataset.line)});
    };
    const onkeydown = (event) => {
      const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
      if (!step) return;
      event.preventDefault();
      const own = groups.filter((group) => group.dataset.line !== "0");
      choose(own[own.indexOf(kernel.group) + step]);
    };
    kernel.listing = make("div", {
      class: "listing whole", tabindex: 0, role: "application", "data-focus": "listing",
      "aria-label": `The PTX of ${kernel.name}. The up and down arrows select the line that it comes from.`,
      onclick: ({target}) => choose(target.closest(".group")), onkeydown,
      onscroll: ({target}) => { kernel.scrollTop = target.scrollTop; },
    }, groups);
    return kernel.listing;
  }

  // Call it once the listing is in the page. A group that is in sight stays where it was.
  function reveal(kernel, line) {
    const {listing, scrollTop = 0} = kernel;
    for (const group of listing.children) group.classList.toggle("chosen", group.dataset.line === `${line}`);
    if (!kernel.group?.classList.contains("chosen")) kernel.group = listing.querySelector(".chosen");
    listing.scrollTop = scrollTop;
    if (!kernel.group) return;
    const top = kernel.group.offsetTop - scrollTop;
    if (top + kernel.group.offsetHeight <= 0 || top > listing.clientHeight - 40) listing.scrollTop = kernel.group.offsetTop - 8;
  }

  const lineListing = (groups, line) =>
    make("div", {class: "listing", tabindex: 0, role: "group", "aria-label": `The PTX of line ${line}`},
      groups.length > 0
        ? groups.map(({instructions}) => make("div", {class: "group"}, instructions.map(instructionRow)))
        : make("p", {class: "caption"}, "No instruction comes from this line."));

  return (host, {launch, line, isWhole}, select) => {
    const kernel = runData.kernels[launch.kernel];
    host.hidden = !kernel;
    if (!kernel) return;
    const own = kernel.groups.filter((group) => group.line === line);
    redraw(host,
      make("div", {class: "heading"}, make("h3", {}, "PTX of ", make("code", {}, kernel.name)),
        choices([`Line ${line} (${countOf(own)})`, `Whole kernel (${countOf(kernel.groups)})`], isWhole ? 1 : 0,
          (i) => select({isWhole: i === 1}))),
      isWhole ? make("p", {class: "caption facts"}, kernel.facts.join(" · ")) : "",
      isWhole ? wholeListing(kernel, select) : lineListing(own, line));
    if (isWhole) reveal(kernel, line);
  };
})();
