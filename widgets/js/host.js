// Shows anywidgets on a page with no kernel, from the state that Jupyter embeds in it.

/** The model of anywidget's front-end specification. Its messages go nowhere. */
function staticModel(state) {
  let listeners = [];
  return {
    get: (name) => state[name],
    set(name, value) {
      if (state[name] === value) return;
      state[name] = value;
      for (const { event, handler } of listeners) if (event === `change:${name}`) handler();
    },
    on(event, handler) {
      listeners = [...listeners, { event, handler }];
    },
    /** With no handler, all of the event's go; with no event either, all do. */
    off(event, handler) {
      const matches = (each) => (!event || each.event === event) && (!handler || each.handler === handler);
      listeners = listeners.filter((each) => !matches(each));
    },
    save_changes() {},
    send() {},
  };
}

const modules = new Map();
const styles = new Set();

async function show(placeholder, models) {
  const own = models[JSON.parse(placeholder.textContent).model_id];
  // A page holds each bundle once; a later widget names the one to borrow it from.
  const borrowed = Object.entries(own.borrows ?? {}).map(([name, lender]) => [name, models[lender].state[name]]);
  const state = { ...own.state, ...Object.fromEntries(borrowed) };
  if (!styles.has(state._css)) {
    styles.add(state._css);
    document.head.append(Object.assign(document.createElement("style"), { textContent: state._css }));
  }
  if (!modules.has(state._esm)) {
    modules.set(state._esm, import(URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" }))));
  }
  const exported = (await modules.get(state._esm)).default;
  const widget = typeof exported === "function" ? await exported() : exported;
  const [model, { signal }] = [staticModel(state), new AbortController()]; // the widget lasts as long as the page
  const el = document.createElement("div");
  placeholder.after(el);
  await widget.initialize?.({ model, signal });
  await widget.render?.({ model, el, signal });
}

document.addEventListener("DOMContentLoaded", () => {
  const embedded = document.querySelector('script[type="application/vnd.jupyter.widget-state+json"]');
  const models = JSON.parse(embedded.textContent).state;
  for (const placeholder of document.querySelectorAll('script[type="application/vnd.jupyter.widget-view+json"]')) {
    show(placeholder, models);
  }
});
