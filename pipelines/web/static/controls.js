// The player's buttons that need only the video element.

import { go } from "./address.js";
import { byId } from "./dom.js";
import * as screen from "./screen.js";

const element = byId("video");

for (const name of ["play", "pause", "emptied"]) {
  element.addEventListener(name, () => (byId("play").ariaLabel = element.paused ? "Play" : "Pause"));
}
element.addEventListener("volumechange", () => (byId("mute").ariaPressed = String(element.muted)));
byId("play").onclick = byId("stage").onclick = () => screen.play();
byId("mute").onclick = () => (element.muted = !element.muted);
byId("track").onchange = ({ target }) => go({ track: target.value }, { replace: true });
byId("fullscreen").hidden = !document.fullscreenEnabled;
byId("fullscreen").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : byId("screen").requestFullscreen());
