// "Show sources" writes out the file and line behind each figure, as text that can be copied and searched.

const sourced = () => [...document.querySelectorAll(".table tbody tr > [title], .tree-name[title]")].filter((cell) => cell.title);

// A path breaks after a folder before it breaks anywhere.
function sourceText(places) {
  const text = element("span", { className: "shown-source" });
  for (const piece of places.match(/[^/]*\/|[^/]+/g)) text.append(piece, element("wbr"));
  return text;
}

function offerSources(actions) {
  const button = element("button", { type: "button", id: "show-sources", textContent: "Show sources", ariaPressed: "false" });
  button.addEventListener("click", () => {
    const show = button.ariaPressed === "false";
    button.ariaPressed = String(show);
    if (show) for (const cell of sourced()) cell.append(sourceText(cell.title));
    else for (const text of document.querySelectorAll(".shown-source")) text.remove();
  });
  actions.append(button);
}

if (sourced().length) offerSources(document.querySelector(".actions"));
