/* eslint-disable no-restricted-properties */
// Streamlit's own script stops as it starts without these: Safari has them from 18.4 and 17.
Object.getPrototypeOf(Object.getPrototypeOf([].keys())).toArray ??= function () {
  return [...this];
};
try {
  new RegExp("", "v");
} catch {
  const Plain = RegExp;
  const make = ([source, flags]) => {
    if (!flags?.includes("v")) return new Plain(source, flags);
    try {
      return new Plain(source, flags.replace("v", "u"));
    } catch {
      // It subtracts sets, which Streamlit does only to tidy a heading's anchor.
      return new Plain("(?!)", flags.replace("v", ""));
    }
  };
  window.RegExp = new Proxy(Plain, {
    apply: (_, __, given) => make(given),
    construct: (_, given) => make(given),
  });
}
