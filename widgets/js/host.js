// Shows anywidgets on a page with no kernel, from the state that Jupyter embeds in it.

function staticModel(state) {
  const handlers = new Map();
  return {
    get: (name) => state[name],
    set(name, value) {
      if (state[name] === value) return;
      state[name] = value;
      for (const handler of handlers.get(`change:${name}`) ?? []) handler();
    },
    on: (event, handler) => handlers.set(event, [...(handlers.get(event) ?? []), handler]),
    off: (event, handler) =>
      handlers.set(
        event,
        handlers.get(event).filter((other) => other !== handler),
      ),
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
  const widget = (await modules.get(state._esm)).default;
  const el = document.createElement("div");
  placeholder.after(el);
  widget.render({ model: staticModel(state), el });
}

document.addEventListener("DOMContentLoaded", () => {
  const embedded = document.querySelector('script[type="application/vnd.jupyter.widget-state+json"]');
  const models = JSON.parse(embedded.textContent).state;
  for (const placeholder of document.querySelectorAll('script[type="application/vnd.jupyter.widget-view+json"]')) {
    show(placeholder, models);
  }
});
