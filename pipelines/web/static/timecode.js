// The timecode of the frame that is playing. Stored captions get theirs from the server.

const EARLY_FRAMES = 0.1; // containers round their timestamps, so a frame's time may be this much early

/** Drop-frame timecode skips the first numbers of each minute, except of every tenth. */
function skippedBefore(frame, perSecond) {
  const skipped = perSecond / 15;
  const perMinute = 60 * perSecond - skipped;
  const perTenMinutes = 10 * perMinute + skipped;
  const minutes = Math.max(Math.floor(((frame % perTenMinutes) - skipped) / perMinute), 0);
  return skipped * (9 * Math.floor(frame / perTenMinutes) + minutes);
}

/** Empty for a file that has no timecode of its own. */
export function timecodeAt(seconds, timebase) {
  if (!timebase?.start) return "";
  const perSecond = Math.max(Math.round(timebase.rate), 1);
  const frame = timebase.start_frame + Math.floor(Math.max(seconds - timebase.start_time, 0) * timebase.rate + EARLY_FRAMES);
  const number = frame + (timebase.drop_frame ? skippedBefore(frame, perSecond) : 0);
  const whole = Math.floor(number / perSecond);
  const padded = (part) => String(Math.floor(part)).padStart(2, "0");
  const clock = [(whole / 3600) % 24, (whole / 60) % 60, whole % 60].map(padded).join(":");
  return `${clock}${timebase.drop_frame ? ";" : ":"}${padded(number % perSecond)}`;
}
