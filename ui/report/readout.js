// Describes a moment of the timeline. It follows pictures.js in one script.

const HINT = "Drag to zoom; Back undoes it, and a double-click shows all. Arrow keys move the readout. A row of a table goes to its place.";
const screenHere = data.pictures && byId("here").appendChild(newFigure());
if (screenHere) loadPicture(screenHere, data.pictures[0]); // for its size

// describe tells of the worst frame within reach of a time, and of what else happened there.
function describe(t, reach) {
  const from = t - reach, to = t + reach;
  let worst = -1;
  eachFrame(from, to, (i) => {
    if (isWorse(i, worst)) worst = i;
  });
  const here = (events) => (events ?? []).find((n) => n.to > n.from && n.from <= to && n.to >= from)?.text;
  const near = (events) => (events ?? []).filter((n) => Math.abs(n.from - t) < 4 * reach).map((n) => n.text);
  const parts = [clock(t, 3), here(data.marks)];
  if (worst >= 0) {
    const group = frames.groups.get(worst), count = group ? `worst of ${group} frames: ` : group === 0 ? "worst frame: " : "";
    parts.push(`${count}${frames.ms[worst].toFixed(group ? 0 : 2)} ms`, data.shades[frames.shade[worst]], withUnit(data.lanes[0], meanOf(data.lanes[0], from, to)));
  }
  const event = near(data.crashes)[0] ?? here(data.hitches) ?? here(data.breaks) ?? here(data.leftOut) ?? here(data.rests);
  return [parts.filter(Boolean).join(" · "), event, here(data.stretches), ...near(data.notes)].filter(Boolean).join("\n");
}

function readOut(t) {
  const moment = isInView(t) ? t : null, pixel = (view.to - view.from) / view.width;
  byId("readout").textContent = moment === null ? HINT : describe(t, pixel);
  if (screenHere) showPicture(screenHere, moment);
  // The box grows to fit a long text, but does not shrink again, or the chart would shake under the pointer.
  byId("here").style.minHeight = `${byId("here").getBoundingClientRect().height}px`;
  overlay.replaceChildren();
  if (moment === null) return;
  path("ink soft", `M${x(t)} ${TOP}V${view.height}`, overlay);
  for (const lane of shownLanes()) {
    text(view.width + VALUES_WIDTH, lane.labelY, withUnit(lane, meanOf(lane, t - pixel, t + pixel)), "end", "strong", overlay);
  }
}

