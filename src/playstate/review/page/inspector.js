// The panel that says what is selected, and what each key would do to it.

import { $, el, keyButton } from "./dom.js";
import { playhead } from "./playback.js";
import { review } from "./review.js";
import {
  className,
  clock,
  itemName,
  percent,
  periodName,
  playerName,
  verdict,
  who,
} from "./words.js";

export const CLASS_KEYS = {
  action: {
    d: "drive",
    p: "pass",
    c: "cross",
    t: "throw_in",
    s: "shot",
    h: "header",
    k: "tackle",
    b: "block",
  },
  stoppage: {
    t: "throw_in",
    f: "free_kick",
    g: "goal_kick",
    c: "corner",
    k: "kick_off",
    p: "penalty",
    d: "drop_ball",
  },
};

const show = (...parts) => $("#inspector").replaceChildren(...parts.filter(Boolean));

export function showItem(item, offers) {
  if (!item) {
    return show(
      el("h2", "Nothing selected"),
      el("p.faint", "Play with Space, and add what you see with A."),
    );
  }
  const isStoppage = item.kind === "stoppage";
  const accept = keyButton("Enter", "Accept");
  accept.className = "accept";
  const sure = item.state === "candidate" ? ", a candidate" : " sure";
  show(
    el("h2", itemName(item), who(item), verdict(item, sure)),
    el("p.faint.cut", facts(item)),
    el(
      "div.verbs",
      accept,
      keyButton("x", "Reject"),
      keyButton("w", isStoppage ? "Taker" : "Player"),
      keyButton(",", "Earlier"),
      keyButton(".", "Later"),
    ),
    classChoices(item.kind, item.label),
    el(
      "div.offers",
      el(
        "div",
        offers.instead.length > 0 && el("h3", isStoppage ? "Taken by" : "Instead"),
        ...offers.instead.map((offer) => offerButton(offer, item)),
      ),
      isStoppage ? stoppageKeys() : missedOffers(offers.missed, item),
    ),
  );
}

export function showPlayers(question, hints) {
  const squads = review.match.teams.map(({ id }) => {
    const own = [...hints].filter(([column]) => review.match.players[column].team === id);
    const buttons = own.map(([column, key]) => {
      const button = el("button", el("kbd", key || " "), who({ column }));
      button.dataset.column = column;
      return button;
    });
    return el("div", ...buttons);
  });
  show(heading(question), el("div.squads", ...squads));
}

export function showClasses(column) {
  show(heading("Which action?"), el("p", who({ column })), classChoices("action"));
}

function heading(question) {
  return el("h2", question, el("span.verdict", `${clock(playhead.time, 2)} · Esc cancels`));
}

function facts(item) {
  const parts = [`${periodName(item.period)}, ${clock(item.start, 2)}`];
  if (item.end > item.start) {
    parts[0] += ` to ${clock(item.end, 2)}`;
    parts.push(`${(item.end - item.start).toFixed(1)} s`);
  }
  const receiver = review.match.players.find(
    ({ team, id }) => team === item.team && id === item.receiver,
  );
  if (receiver) parts.push(`to ${playerName(receiver)}`);
  else if (item.outcome) parts.push(item.outcome);
  return parts.join(" · ");
}

function classChoices(kind, chosen) {
  const buttons = Object.entries(CLASS_KEYS[kind]).map(([key, label]) => {
    const button = keyButton(key, className(label));
    button.classList.toggle("chosen", label === chosen);
    return button;
  });
  return el("div.choices", ...buttons);
}

function offerButton(offer, item) {
  if (offer.opponent) return keyButton(offer.key, "The opponent");
  const shift = offer.start - item.start;
  const when =
    Math.abs(shift) >= 0.25 ? `${shift > 0 ? "+" : "−"}${Math.abs(shift).toFixed(1)} s` : "";
  const label = item.kind === "action" && className(offer.label);
  const detail = [when, percent(offer.confidence)].filter(Boolean).join("  ");
  return keyButton(offer.key, label, who(offer), el("span.faint", detail));
}

function missedOffers(missed, item) {
  if (!missed.length) return null;
  return el("div", el("h3", "Missed?"), ...missed.map((offer) => offerButton(offer, item)));
}

function stoppageKeys() {
  return el(
    "div",
    el("h3", "At the playhead"),
    keyButton("i", "Starts here"),
    keyButton("o", "Ends here"),
    keyButton("/", "Split here"),
    keyButton("m", "Merge with the next"),
  );
}
