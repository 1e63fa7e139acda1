// Copying the summary, and opening what is folded for a link.

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // There is no clipboard API on a page served over plain HTTP.
    const area = document.createElement("textarea");
    area.value = text;
    area.style.cssText = "position: fixed; top: 0; opacity: 0";
    document.body.append(area);
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    return copied;
  }
}

function offerSummary(button) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    button.textContent = (await copy(button.dataset.summary)) ? "Copied" : "The browser would not copy";
    button.focus();
    setTimeout(() => (button.textContent = label), 2500);
  });
}

// Not every browser opens a fold for a link that leads into it.
function unfoldTarget(link) {
  link.addEventListener("click", () => document.getElementById(link.hash.slice(1))?.closest("details")?.setAttribute("open", ""));
}

document.querySelectorAll('tbody a[href^="#"]').forEach(unfoldTarget);
document.querySelectorAll("#copy-summary").forEach(offerSummary);
