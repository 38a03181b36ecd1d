/** Streamlit keeps only a component's last value, so events are sent until Python has heard. */
export class Outbox {
  /** @type {(PlayerEvent & {serial: number})[]} */
  unheard = [];
  /** @type {Component | undefined} */
  component;
  #serial = 0;

  /** @param {PlayerEvent} event */
  send(event) {
    this.#serial = Math.max(this.#serial + 1, Date.now());
    // Of several URLs that were opened, only the last counts.
    const kept = this.unheard.filter(({ type }) => type !== "open" || event.type !== "open");
    this.unheard = [...kept, { ...event, serial: this.#serial }];
    this.component?.setStateValue("events", this.unheard);
  }

  /** @param {number} serial the last that Python has heard */
  heard(serial) {
    const hadFilm = this.holds("film");
    this.unheard = this.unheard.filter((event) => event.serial > serial);
    // Or its megabytes would go along with every click.
    if (hadFilm && !this.holds("film")) this.component?.setStateValue("events", this.unheard);
  }

  /** @param {string} type */
  holds(type) {
    return this.unheard.some((event) => event.type === type);
  }
}
