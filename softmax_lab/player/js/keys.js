const TYPING =
  "input:not([type=range], [type=checkbox], [type=radio]), textarea, [role=listbox], [role=menu], [role=grid]";

/** Space and the arrow keys, wherever they are not another control's to use. */
export class Keys {
  /** Whether the focus was last moved by keyboard. A button that was clicked lets Space by. */
  tabbed = false;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    addEventListener("pointerdown", () => (this.tabbed = false), true);
    addEventListener("keydown", (event) => this.#press(event), true);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "Tab") this.tabbed = true;
    const { player } = this;
    const target = /** @type {Element} */ (event.target);
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!player.transport.root.offsetParent || modified || target.closest(TYPING)) return;
    const timeline = target.matches(".lab-transport input");
    const slider = !timeline && target.matches("[type=range], [role=slider]");
    const control =
      this.tabbed && target.matches("button, summary, select, a, input:not([type=range])");
    const takesArrows =
      slider ||
      target.matches(".lab-handle") ||
      (this.tabbed && target.matches("select, [role=radio], .lab-chart"));
    const stride = event.shiftKey ? 10 : 1;

    if (event.key === " " && !control) {
      player.toggle();
      // Or the release of Space would click the button again.
      if (target instanceof HTMLElement && !slider && !this.tabbed) target.blur();
    } else if (event.key === "ArrowRight" && !takesArrows) player.step(stride);
    else if (event.key === "ArrowLeft" && !takesArrows) player.step(-stride);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** The clicker's keys, for a host with a course. @param {() => boolean} inCourse @param {Notify} notify */
export function onTurn(inCourse, notify) {
  /** @param {KeyboardEvent} event */
  const turn = (event) => {
    const by = { PageDown: 1, PageUp: -1 }[event.key];
    if (!by || !inCourse() || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation(); // or a slider with the focus would move too
    if (!event.repeat) notify({ type: "turn", by });
  };
  addEventListener("keydown", turn, true);
}
