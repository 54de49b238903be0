
// Leads from the rows of tables, and from the marks of a map, to the timeline. It follows controls.js in one script.

// timesOf are those that a row or a mark stands for, the worst first.
function timesOf({ dataset }) {
  const pairs = [[dataset.from, dataset.to], ...dataset.again?.split(" ").map((pair) => pair.split(",")) ?? []];
  return pairs.map(([from, to]) => ({ from: Number(from), to: Number(to) }));
}

const middleOf = ({ from, to }) => (from + to) / 2;
const followed = { times: [], index: 0 };

function showTime(index) {
  const time = followed.times[index], margin = Math.max((time.to - time.from) / 5, 1.5);
  followed.index = index;
  show(time.from - margin, time.to + margin, middleOf(time));
  showSteps();
}

// showSteps offers the other times of a row while the one that it led to is chosen.
function showSteps() {
  const { times, index } = followed;
  byId("steps").hidden = times.length < 2 || view.pinned !== middleOf(times[index]);
  byId("nth").textContent = `${index + 1} of the ${times.length} longest`;
}

function goTo(element) {
  followed.times = timesOf(element);
  showTime(0);
  const plotsEnd = chart.getBoundingClientRect().top + PLOTS_HEIGHT;
  if (byId("timeline").getBoundingClientRect().top < 0 || plotsEnd > innerHeight) byId("timeline").scrollIntoView();
  chart.focus({ preventScroll: true });
}

for (const [id, by] of [["previous", -1], ["next", 1]]) {
  byId(id).addEventListener("click", () => showTime((followed.index + by + followed.times.length) % followed.times.length));
}
chart.addEventListener("pointerup", showSteps);
addEventListener("popstate", () => {
  followed.index = Math.max(followed.times.findIndex((time) => middleOf(time) === view.pinned), 0);
  showSteps();
});

for (const mark of document.querySelectorAll(".maps [data-from]")) {
  mark.classList.add("leads");
  mark.addEventListener("click", () => goTo(mark));
}

for (const row of document.querySelectorAll("tr[data-from]")) {
  const worst = middleOf(timesOf(row)[0]);
  if (row.closest(".verdict") && pictureOf(worst)) {
    const figure = newFigure();
    showPicture(figure, worst);
    row.lastElementChild.prepend(figure);
  }
  row.tabIndex = 0;
  row.addEventListener("click", () => getSelection().isCollapsed && goTo(row));
  row.addEventListener("keydown", (event) => event.key === "Enter" && event.target === row && goTo(row));
}
