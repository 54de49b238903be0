// Zooms and moves the timeline by pointer, keys, buttons, the rows of tables and the map. It follows timeline.js in one script.


function show(from, to) {
  const length = Math.min(Math.max(to - from, CLOSEST), data.length - data.start);
  view.from = clamp((from + to - length) / 2, data.start, data.length - length);
  view.to = view.from + length;
  draw();
}

function pointerTime(event) {
  const box = chart.getBoundingClientRect();
  return timeAt(clamp((event.clientX - box.left) * (view.width + VALUES_WIDTH) / box.width, view.left, view.width));
}

let dragFrom = null;
chart.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  dragFrom = pointerTime(event);
  chart.setPointerCapture(event.pointerId);
});
chart.addEventListener("pointermove", (event) => {
  const t = pointerTime(event);
  readOut(t);
  if (dragFrom !== null) band("soft accent", Math.min(dragFrom, t), Math.max(dragFrom, t), TOP, view.height - TOP, overlay);
});
chart.addEventListener("pointerup", (event) => {
  const from = dragFrom, t = pointerTime(event);
  dragFrom = null;
  if (from === null) return;
  if (Math.abs(x(t) - x(from)) > 4) show(Math.min(from, t), Math.max(from, t));
  else readOut(view.pinned = t);
});
chart.addEventListener("pointercancel", () => dragFrom = null);
chart.addEventListener("pointerleave", () => readOut(view.pinned));
chart.addEventListener("dblclick", () => show(data.start, data.length));

// focus is the chosen time while it is in view, and else the middle.
const focus = () => view.pinned !== null && view.pinned >= view.from && view.pinned <= view.to ? view.pinned : (view.from + view.to) / 2;
const zoom = (by) => show(focus() - by * (view.to - view.from) / 2, focus() + by * (view.to - view.from) / 2);
const pan = (by) => show(view.from + by * (view.to - view.from), view.to + by * (view.to - view.from));

function step(by) {
  view.pinned = clamp(focus() + by * (view.to - view.from) / 100, data.start, data.length);
  if (view.pinned < view.from || view.pinned > view.to) pan(Math.sign(by) / 2);
  else readOut(view.pinned);
}

const keys = { ArrowLeft: () => step(-1), ArrowRight: () => step(1), "+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2) };
chart.addEventListener("keydown", (event) => {
  if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
for (const [id, move, by] of [["earlier", pan, -0.5], ["later", pan, 0.5], ["closer", zoom, 0.5], ["wider", zoom, 2]]) {
  byId(id).addEventListener("click", () => move(by));
}
byId("lanes").hidden = shownLanes().length === data.lanes.length;
byId("lanes").addEventListener("click", () => {
  byId("lanes").setAttribute("aria-pressed", view.allLanes = !view.allLanes);
  draw();
});
byId("whole").addEventListener("click", () => show(data.start, data.length));

// goTo shows the time that a row or a mark of the map stands for.
function goTo({ dataset }) {
  const from = Number(dataset.from), to = Number(dataset.to), margin = Math.max((to - from) / 5, 1.5);
  view.pinned = (from + to) / 2;
  show(from - margin, to + margin);
  byId("timeline").scrollIntoView();
  chart.focus({ preventScroll: true });
}

for (const mark of document.querySelectorAll(".maps [data-from]")) {
  mark.classList.add("leads");
  mark.addEventListener("click", () => goTo(mark));
}

for (const row of document.querySelectorAll("tr[data-from]")) {
  if (data.pictures && row.closest(".verdict")) {
    const from = Number(row.dataset.from), into = Math.min((row.dataset.to - from) / 2, 3); // an episode's start may lie in the last scene
    row.lastElementChild.prepend(showPicture(document.createElement("figure"), from + into));
  }
  row.tabIndex = 0;
  row.addEventListener("click", () => getSelection().isCollapsed && goTo(row));
  row.addEventListener("keydown", (event) => event.key === "Enter" && goTo(row));
}

picture.replaceWith(chart);
byId("controls").hidden = false;
addEventListener("resize", draw);
draw();
