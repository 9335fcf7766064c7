// The video, kept in step with the playhead, with everyone's box on it and the actor's marked.

import { $, colour, drawTag, freshCanvas } from "./dom.js";
import { playhead } from "./playback.js";
import { review } from "./review.js";
import { frameAt } from "./tracks.js";
import { className, shirt, teamIndex } from "./words.js";

const [film, video, canvas, caption] = ["", "video", "canvas", "p"].map((part) =>
  $(`#film ${part}`),
);
const DRIFT_S = 0.2;
// A frame's own time can round down to the frame before.
const INTO_FRAME_S = 0.002;
let shown = null;

export function setUpFilm() {
  film.hidden = !review.match.videos.length;
  $("#stage").classList.toggle("filmed", !film.hidden);
  for (const name of ["loadeddata", "seeked", "error"]) {
    video.addEventListener(name, () => dispatchEvent(new Event("redraw")));
  }
}

/** The period's time by the video, if that is what is playing. */
export function filmTime() {
  if (!shown || film.classList.contains("absent") || video.ended) return undefined;
  const time = video.currentTime - shown.offset_s;
  const isInStep = shown.period === playhead.period && Math.abs(time - playhead.time) < 2;
  return isInStep && !video.paused ? Math.max(time, playhead.time) : undefined;
}

/** Returns where the item's player is drawn. */
export function drawFilm(item, hints) {
  if (film.hidden) return null;
  const absence = keepInStep();
  film.classList.toggle("absent", Boolean(absence));
  caption.textContent = absence ?? "";
  const { pen, width, height } = freshCanvas(canvas);
  const frame = frameAt(playhead.period, playhead.time);
  if (absence || !frame || !video.videoWidth) return null;

  const fit = Math.min(width / video.videoWidth, height / video.videoHeight);
  const [across, down] = [video.videoWidth * fit, video.videoHeight * fit];
  const [boxesAcross, boxesDown] = review.match.box_frame ?? [video.videoWidth, video.videoHeight];
  const [scaleX, scaleY] = [across / boxesAcross, down / boxesDown];
  const player = review.match.players[item?.column];
  const words =
    player && [item.label && className(item.label), shirt(player)].filter(Boolean).join(" · ");
  const corner = (box) => box && [(width - across) / 2 + box[0] * scaleX, box[1] * scaleY];
  pen.lineWidth = 1;
  review.match.players.forEach(({ team }, column) => {
    const box = frame.box(column);
    if (!box) return;
    pen.strokeStyle = colour(`team-${teamIndex(team)}`);
    pen.strokeRect(...corner(box), box[2] * scaleX, box[3] * scaleY);
  });
  pen.strokeStyle = colour("focus");
  pen.lineWidth = 2;
  for (const [column, text] of hints ?? (player ? [[item.column, words]] : [])) {
    const box = frame.box(column);
    if (!box) continue;
    const [x, y] = corner(box);
    if (!hints) pen.strokeRect(x - 3, y - 3, box[2] * scaleX + 6, box[3] * scaleY + 6);
    drawTag(pen, text, x + (box[2] * scaleX) / 2, y - 15, colour("focus"));
  }
  return corner(frame.box(item?.column));
}

/** Returns why there is no picture, if there is none. */
function keepInStep() {
  const begun = review.match.videos.filter(
    ({ period, offset_s }) => period === playhead.period && playhead.time + offset_s >= 0,
  );
  const recording = begun.sort((a, b) => a.offset_s - b.offset_s)[0];
  if (recording && recording.file !== shown?.file) video.src = `api/videos/${recording.file}`;
  shown = recording ?? shown;
  const time = playhead.time + recording?.offset_s;
  if (!recording || time >= video.duration) {
    video.pause();
    return "The video does not show this moment.";
  }
  if (video.error || (video.readyState && !video.videoWidth)) {
    return "This browser cannot play the video. H.264 in an MP4 file plays everywhere.";
  }
  const drift = Math.abs(video.currentTime - time - INTO_FRAME_S);
  if (drift > (playhead.isPlaying && !video.paused ? DRIFT_S : INTO_FRAME_S)) {
    video.currentTime = time + INTO_FRAME_S;
  }
  video.playbackRate = playhead.speed;
  if (!playhead.isPlaying) video.pause();
  else if (video.paused) video.play().catch(() => {}); // a pause may overtake it
  return null;
}
