/** Streamlit keeps only a component's last value, so events are sent until Python has heard. */
export class Outbox {
  /** @type {{serial: number}[]} */
  unheard = [];
  #serial = 0;

  /** @param {object} event */
  add(event) {
    this.#serial = Math.max(this.#serial + 1, Date.now());
    this.unheard = [...this.unheard, { ...event, serial: this.#serial }];
  }

  /** @param {number} serial the last that Python has heard */
  heard(serial) {
    this.unheard = this.unheard.filter((event) => event.serial > serial);
  }
}
