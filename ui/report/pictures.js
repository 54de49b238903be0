// Shows the pictures of the screen, and enlarges them. It follows timeline.js in one script.

// pictureOf is the nearest of the pictures that may stand for a moment, or undefined.
function pictureOf(t) {
  const fitting = (data.pictures ?? []).filter((p) => p.from < t && t <= p.to);
  return fitting.sort((a, b) => Math.abs(a.at - t) - Math.abs(b.at - t))[0];
}

const enlarged = document.body.appendChild(document.createElement("dialog"));
enlarged.addEventListener("click", () => enlarged.close());

function newFigure() {
  const figure = document.createElement("figure"), button = document.createElement("button");
  const image = new Image(), caption = document.createElement("figcaption");
  button.title = "Enlarge";
  button.append(image);
  figure.append(button, caption);
  button.addEventListener("click", (event) => {
    event.stopPropagation(); // or its row would be followed too
    enlarged.replaceChildren(image.cloneNode(), `${image.alt}. A click or Esc closes it.`);
    enlarged.showModal();
  });
  return figure;
}

function loadPicture(figure, shot) {
  const image = figure.querySelector("img"), alt = `The screen at ${clock(shot.at, 1)}`;
  if (image.alt !== alt) Object.assign(image, { src: `data:image/jpeg;base64,${shot.jpeg}`, alt });
}

// showPicture fills a figure for a moment, which may be null. Without a picture it keeps its size, so that nothing jumps.
function showPicture(figure, t) {
  const shot = t === null ? undefined : pictureOf(t), caption = figure.lastChild;
  figure.classList.toggle("empty", !shot);
  if (!shot) {
    caption.textContent = t === null ? "" : "No picture";
    return;
  }
  loadPicture(figure, shot);
  caption.textContent = `${Math.abs(shot.at - t).toFixed(1)} s ${shot.at > t ? "after" : "before"}`;
}

