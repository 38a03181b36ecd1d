/** `Control.drawn` of controls.py. A button's value is whether it is enabled. */
type SiteControl = {
  name: string;
  kind: "button" | "segments" | "menu" | "slider" | "number" | "switch";
  label: string;
  value: any;
  options: [value: string, label: string][];
};

/** `Host.page` of host.py. */
type SitePage = {
  link: string | null; // null: the URL is right as it is
  lang: string;
  present: boolean;
  slide: string | null;
  notices: string[];
  places: Record<string, SiteControl[]>;
  code: [source: string, words: string][];
  text: Texts;
};

type Recording = {
  page: SitePage;
  scene: Scene;
  shared?: Record<string, string>; // the files of the scene's larger parts
  leads?: Record<string, string>; // links, by event
};

/** What publishing.py puts in the page. */
type Published = {
  files: Record<string, string>;
  worker: string;
  opening: Recording;
  index?: Record<string, string>; // a site's recordings, by link
  link?: string; // a single file's
};
