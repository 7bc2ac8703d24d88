// Finds the words that start with these stems, one after the other.
function wordPattern(...stems) {
  const words = stems.map((stem) => (/^[\p{L}\p{N}]/u.test(stem) ? "(?<![\\p{L}\\p{N}])" : "") +
    `${stem.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&")}[\\p{L}\\p{N}_]*`);
  return new RegExp(words.join("[\\s-]+"), "giu");
}

const anyWordPattern = (stems) => new RegExp(stems.map((stem) => wordPattern(stem).source).join("|"), "giu");

// A form that is drawn from has autocomplete="off" and keeps its values here. Left to itself, a
// browser refills a form after Back, once the scripts have run, and tells none of them.
function keepInAddress(values) {
  try {
    history.replaceState(null, "", `?${new URLSearchParams(values)}`);
  } catch {
    // Safari refuses when it is asked too often.
  }
}

// The contents stand beside the text where there is room, and fold away above it where there is not.
(() => {
  const contents = document.querySelector(".contents"), list = contents.querySelector("nav");
  const narrow = matchMedia("(max-width: 56rem)");

  // Not scrollIntoView, which would move the page too.
  function showCurrent() {
    const current = list.querySelector("[aria-current=page]");
    if (!current || !contents.open) return;
    const last = current.nextElementSibling?.matches(".sections") ? current.nextElementSibling : current;
    const spare = list.clientHeight - (last.offsetTop + last.offsetHeight - current.offsetTop);
    list.scrollTop = current.offsetTop < spare ? 0 : current.offsetTop - Math.max(0, spare / 2);
  }

  function fit() {
    contents.open = !narrow.matches;
    showCurrent();
  }

  // The last section whose heading has reached the upper third of the window.
  function markSection() {
    const links = [...list.querySelectorAll(".sections a")];
    const here = links.findLast((link) =>
      document.getElementById(link.getAttribute("href").slice(1))?.getBoundingClientRect().top < innerHeight / 3);
    for (const link of links) link.ariaCurrent = link === here ? "location" : null;
  }

  contents.addEventListener("toggle", showCurrent);
  narrow.addEventListener("change", fit);
  addEventListener("scroll", markSection);
  fit();
})();

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  const box = document.querySelector("input[type=search]");
  box.focus();
  box.select();
});
