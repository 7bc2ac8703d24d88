// Shows a term's definition while the pointer or the keyboard is on a link to the glossary.
(() => {
  const MARGIN = 8;
  const definitions = JSON.parse(document.getElementById("term-definitions").textContent);
  const tip = make("div", {id: "term-tip", class: "card", role: "tooltip", hidden: ""});
  let hiding;

  function show(link, {term, meaning}) {
    clearTimeout(hiding);
    tip.replaceChildren(make("b", {}, `${term}. `), meaning);
    tip.hidden = false;
    const line = [...link.getClientRects()].at(-1), room = document.documentElement.clientWidth - tip.offsetWidth;
    const fitsBelow = line.bottom + tip.offsetHeight + MARGIN < innerHeight;
    tip.style.left = `${Math.max(MARGIN, Math.min(line.left, room - MARGIN))}px`;
    tip.style.top = `${scrollY + (fitsBelow ? line.bottom + MARGIN : link.getBoundingClientRect().top - tip.offsetHeight - MARGIN)}px`;
  }

  const hide = () => { tip.hidden = true; };
  // The pointer has time to move onto the definition.
  const hideSoon = () => { hiding = setTimeout(hide, 200); };

  for (const link of document.querySelectorAll("main a[href]")) {
    const definition = definitions[link.getAttribute("href").split("/").at(-1)];
    if (!definition) continue;
    link.classList.add("term");
    link.setAttribute("aria-describedby", tip.id);
    link.addEventListener("pointerenter", (event) => event.pointerType === "mouse" && show(link, definition));
    link.addEventListener("pointerleave", hideSoon);
    link.addEventListener("focus", () => link.matches(":focus-visible") && show(link, definition));
    link.addEventListener("blur", hide);
  }
  tip.addEventListener("pointerenter", () => clearTimeout(hiding));
  tip.addEventListener("pointerleave", hideSoon);
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
  addEventListener("resize", hide);
  document.body.append(tip);
})();
