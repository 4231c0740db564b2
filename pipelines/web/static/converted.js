// Feeds a video element with pieces that the server converts on demand, a little ahead of playback.

import { request } from "./api.js";

const TYPE = 'video/mp4; codecs="avc1.42c020, mp4a.40.2"';
const FIRST_PIECE_SECONDS = 0.5; // short, for a quick first picture; later ones double, since each costs a seek
const LONGEST_PIECE_SECONDS = 6;
const LEAD_SECONDS = { playing: 10, paused: 1 };
const STEP_SECONDS = 0.064; // three AAC frames: pieces of whole steps join without a click
const ROUNDING_SECONDS = 0.001;
const KEPT_SECONDS = 20; // behind playback; browsers limit what a page may buffer

const event = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

/** Holds one unbroken stretch of the video, and starts another when playback leaves it. */
export class ConvertedStream {
  #element;
  #video;
  #choices;
  #source;
  #buffer;
  #from = 0;
  #to = 0;
  #stretch = new AbortController();
  #closed = new AbortController();

  /** `choices` are further parameters of each piece. */
  constructor(element, video, choices, start, onError) {
    const Source = window.MediaSource ?? window.ManagedMediaSource;
    if (!Source?.isTypeSupported(TYPE)) throw new Error("This browser cannot play H.264 video.");
    this.#element = element;
    this.#video = video;
    this.#choices = choices;
    this.#source = new Source();
    this.#restartAt(start);
    element.src = URL.createObjectURL(this.#source);
    element.addEventListener("seeking", () => this.#onSeek(), { signal: this.#closed.signal });
    this.#run().catch((error) => this.#closed.signal.aborted || onError(error));
  }

  close() {
    this.#closed.abort();
    this.#stretch.abort();
    URL.revokeObjectURL(this.#element.src);
  }

  #onSeek() {
    const time = this.#element.currentTime;
    if (time < this.#from - ROUNDING_SECONDS || time > this.#to + ROUNDING_SECONDS) this.#restartAt(time);
  }

  #restartAt(time) {
    this.#stretch.abort();
    this.#from = this.#to = Math.min(time, Math.max(this.#video.duration - FIRST_PIECE_SECONDS, 0));
  }

  async #run() {
    await event(this.#source, "sourceopen");
    this.#source.duration = this.#video.duration;
    this.#buffer = this.#source.addSourceBuffer(TYPE);
    while (!this.#closed.signal.aborted) {
      const { signal } = (this.#stretch = new AbortController());
      await this.#update((buffer) => buffer.remove(0, Infinity));
      try {
        while (!signal.aborted) await this.#extend(signal);
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    }
  }

  async #extend(signal) {
    const { currentTime, paused } = this.#element;
    const [lead, left] = [this.#to - Math.max(currentTime, this.#from), this.#video.duration - this.#to];
    if (left <= 0 && this.#source.readyState === "open") this.#source.endOfStream();
    if (left <= 0 || lead > LEAD_SECONDS[paused ? "paused" : "playing"]) return this.#nextChange(signal);

    const wanted = Math.min(this.#to - this.#from + FIRST_PIECE_SECONDS, LONGEST_PIECE_SECONDS);
    const start = this.#to;
    const stepped = Math.round(wanted / STEP_SECONDS) * STEP_SECONDS;
    const end = left < stepped + FIRST_PIECE_SECONDS / 2 ? this.#video.duration : start + stepped;
    // The server finishes a piece even if it is cancelled. Waiting for a first one keeps a drag from flooding it.
    const cancel = start === this.#from ? this.#closed.signal : signal;
    const response = await request(`videos/${this.#video.id}/preview`, { start, end, ...this.#choices }, cancel);
    const piece = await response.arrayBuffer();
    signal.throwIfAborted();
    this.#to = end;
    await this.#update((buffer) => {
      buffer.timestampOffset = start;
      buffer.appendBuffer(piece);
    });
    if (!signal.aborted && currentTime - this.#from > KEPT_SECONDS * 2) {
      // A removal reaches on to the next keyframe, which is at most a piece away.
      this.#from = currentTime - KEPT_SECONDS;
      await this.#update((buffer) => buffer.remove(0, this.#from - LONGEST_PIECE_SECONDS * 2));
    }
  }

  #nextChange(signal) {
    const waiting = new AbortController();
    return new Promise((resolve) => {
      signal.addEventListener("abort", resolve, { signal: waiting.signal });
      for (const name of ["timeupdate", "play"]) this.#element.addEventListener(name, resolve, { signal: waiting.signal });
    }).finally(() => waiting.abort());
  }

  async #update(change) {
    change(this.#buffer);
    await event(this.#buffer, "updateend");
  }
}
