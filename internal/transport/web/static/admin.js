// Every admin page works without this.
const copy = document.getElementById("copy");
if (copy && navigator.clipboard) {
  const secret = document.getElementById("secret");
  copy.hidden = false;
  copy.addEventListener("click", () => navigator.clipboard.writeText(secret.textContent).then(
    () => (copy.textContent = "Copied"),
    () => getSelection().selectAllChildren(secret),
  ));
}

for (const link of document.querySelectorAll("[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const source = document.getElementById("source");
    const lines = source.value.split("\n");
    const index = Math.min(Number(link.dataset.line), lines.length) - 1;
    const start = lines.slice(0, index).reduce((length, line) => length + line.length + 1, 0);
    source.focus();
    source.setSelectionRange(start, start + lines[index].length);
    source.scrollTop = index * parseFloat(getComputedStyle(source).lineHeight) - source.clientHeight / 2;
  });
}
