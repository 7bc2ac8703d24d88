// Draws the figures in the findings' cards, and makes the links between them and the source work.
(() => {
  for (const figure of document.querySelectorAll(".figure[data-request]")) {
    const request = JSON.parse(figure.dataset.request);
    request.access.buffer = figure.dataset.buffer;
    request.block = `${runData.isTriton ? "program" : "block"} ${figure.dataset.block}`;
    figure.append(make("p", {class: "lead"}, `The costliest ${accessName(request.access)}:`), requestPicture(request));
  }

  for (const figure of document.querySelectorAll(".figure[data-fault]")) {
    const place = workbench.changesOf(JSON.parse(figure.dataset.fault));
    figure.append(make("p", {class: "lead"}, `The ${accessName(place.access)} in ${place.block.name}. ` +
      (runData.isTriton ? "Triton shares the tile among threads, and each cell is one:" : "Each cell is one thread:")),
      blockPicture({...place, thread: null}, (thread) => workbench.visit({...place, thread})));
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link?.hash.startsWith("#finding-")) document.querySelector(link.hash).open = true;
    if (!link?.dataset.select || !workbench) return;
    event.preventDefault();
    workbench.visit(workbench.changesOf(JSON.parse(link.dataset.select)));
  });
})();
