
// Gives each backtrace a button that copies it.
for (const lines of document.querySelectorAll(".backtrace pre")) {
  const button = document.createElement("button");
  button.textContent = "Copy";
  lines.parentNode.prepend(button);
  button.addEventListener("click", () => {
    // navigator.clipboard is missing from a page that a build server gives out over plain HTTP.
    getSelection().selectAllChildren(lines);
    if (!document.execCommand("copy")) return; // the text stays selected, to be copied by hand
    getSelection().removeAllRanges();
    button.textContent = "Copied";
  });
}
