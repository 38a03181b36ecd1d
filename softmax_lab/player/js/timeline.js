import { between, blend, floorIndex, last, unpack } from "./arrays.js";

/** @param {number} clock @returns {Moment} */
export const restingAt = (clock) => ({ clock, from: clock, to: clock, mix: 0 });

/** Where playback stands. It rests only on stops: times at which some run has a snapshot. */
export class Timeline {
  clock = 0;
  playing = false;
  speed = 1;
  calm = true;
  /** @type {number | null} a time to go to that has yet to be computed */
  goal = null;
  #second = 0;
  /** @type {Numbers} */ stops = [0];
  /** @type {Numbers} */ #frames = [0];
  /** @type {Numbers} */ #seconds = [0];
  #computing = false;

  /** @param {Pace} pace */
  load(pace) {
    const { from, to, mix } = this.moment;
    this.stops = unpack(pace.stops);
    this.#frames = unpack(pace.frames);
    this.#seconds = unpack(pace.seconds);
    this.#computing = pace.computing;
    this.calm = pace.calm;
    this.clock = this.stops[floorIndex(this.stops, this.clock)];
    this.#second = this.#secondAt(Math.min(blend(from, to, mix), last(this.stops)));
    if (this.goal !== null) this.aim(this.goal);
  }

  /** Go to a time, or as near to it as each slice allows until it is there. @param {number} clock */
  aim(clock) {
    this.seek(clock);
    if (this.#computing && clock > last(this.stops)) this.goal = clock;
  }

  get end() {
    return last(this.#frames);
  }

  get duration() {
    return last(this.#seconds);
  }

  get atEnd() {
    return !this.#computing && this.clock >= last(this.stops);
  }

  /** @returns {Moment} */
  get moment() {
    const { clock } = this;
    if (!this.playing) return restingAt(clock);
    const moment = this.momentAt(this.#second);
    if (moment.from >= clock) return moment;
    // Resumed between two key frames: glide on from where we stood.
    const done = between(this.#frames, clock).mix;
    return { clock, from: clock, to: moment.to, mix: (moment.mix - done) / (1 - done) };
  }

  /** @param {number} second @returns {Moment} */
  momentAt(second) {
    const { before, after, mix } = between(this.#seconds, second);
    const from = this.#frames[before];
    return { clock: from, from, to: this.#frames[after], mix };
  }

  /** @param {number} clock */
  #secondAt(clock) {
    const { before, after, mix } = between(this.#frames, clock);
    return blend(this.#seconds[before], this.#seconds[after], mix);
  }

  /** Go to the last stop at or before a time. @param {number} clock */
  seek(clock) {
    this.goal = null;
    this.clock = this.stops[floorIndex(this.stops, clock)];
    this.#second = this.#secondAt(this.clock);
  }

  /** @param {number} stops forwards, or backwards if negative */
  step(stops) {
    const index = floorIndex(this.stops, this.clock) + stops;
    this.seek(this.stops[Math.max(0, Math.min(index, this.stops.length - 1))]);
  }

  /** Play on, but never past what has been computed. @param {number} seconds */
  advance(seconds) {
    const speed = this.calm ? this.speed : Math.min(this.speed, 1);
    this.#second = Math.min(this.#second + seconds * speed, this.#secondAt(last(this.stops)));
    this.clock = Math.max(this.clock, this.momentAt(this.#second).clock);
  }
}
