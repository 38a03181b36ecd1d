/** What Streamlit hands to a component. */
type Component<Data = unknown> = {
  parentElement: HTMLElement;
  data: Data;
  setStateValue: (name: string, value: unknown) => void;
};

/** What shell.py tells the page after each run of its script. */
type Page = {
  token: string; // opens this visitor's channel
  awaited: number; // the serial of the latest work that has been ordered
  heard: number; // and that of our latest event that Python has seen
  link: string | null; // null: the URL is right as it is
  secrets: Record<string, string | null>; // bring the visitor's files back after an absence
  lang: string;
  slide: string | null; // in the course, where PageDown and PageUp turn the page
  follows: boolean; // whether Python wants to hear of playing and pausing
};

/** What comes over the channel: a slice of a Scene, or one of these. */
type Message = Partial<Scene> & {
  serial: number;
  file?: { name: string; base64: string };
  order?: Order;
  event?: PlayerEvent;
  weighed?: Weighed | null;
  failed?: boolean;
};
