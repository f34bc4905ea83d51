// The browser's half of src/platform/web.rs: files in, downloads out, and the workers.

import init, { openStudio, wake } from "./studio.js";

const canvas = document.querySelector("canvas");
const picker = document.querySelector("input[type=file]");
const say = (text) => (document.querySelector("#message").textContent = text);

// The files that have been given, by upload and name, since two may share a name. Only a worker reads a model.
const files = new Map();
const projects = new Map();
const picked = [];
const dropped = [];
let uploads = 0;
let program;
let isUnsaved = false;

async function receive(list, arrivals) {
  const folder = `upload-${++uploads}/`;
  const given = new Map([...list].map((file) => [folder + file.name, file]));
  for (const [path, file] of given) {
    files.set(path, file);
    if (/\.twizzle$/i.test(path)) projects.set(path, await file.arrayBuffer());
  }
  arrivals.push(...given.keys());
  wake();
}

function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Runs one task at a time. Ending the worker is the only way to stop one.
class Runner {
  work;
  share = 0;
  #worker;
  #report;

  start(task) {
    if (this.work) this.cancel();
    this.#worker ??= this.#spawn();
    this.work = "opening";
    this.share = 0;
    this.#worker.postMessage({ program, files, task });
  }

  cancel() {
    this.#worker?.terminate();
    this.#worker = this.#report = this.work = undefined;
  }

  takeReport() {
    const report = this.#report;
    if (report) this.#report = this.work = undefined;
    return report;
  }

  #spawn() {
    const worker = new Worker("worker.js", { type: "module" });
    const fail = () => {
      worker.terminate();
      this.#worker = undefined;
      this.#report = new Uint8Array();
    };
    worker.onerror = fail;
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data.name) return download(data.name, data.bytes);
      if (data.work) return Object.assign(this, data);
      if (data.report) this.#report = data.report;
      else fail();
      wake();
    };
    return worker;
  }
}

globalThis.host = {
  download,
  newWorker: () => new Runner(),
  pickFiles: () => picker.click(),
  takePicked: () => picked.splice(0),
  takeDropped: () => dropped.splice(0),
  projectBytes: (path) => new Uint8Array(projects.get(path) ?? 0),
  showTitle(title, unsaved) {
    document.title = title;
    isUnsaved = unsaved;
  },
};

picker.onchange = () => receive(picker.files, picked).then(() => (picker.value = ""));
addEventListener("dragover", (event) => event.preventDefault(), true);
addEventListener("drop", (event) => (event.preventDefault(), receive(event.dataTransfer.files, dropped)), true);
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
// The studio has these shortcuts too.
addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && /^[oseyz]$/i.test(event.key) && event.preventDefault(), true);
canvas.addEventListener("webglcontextlost", () => say("The browser has taken the graphics away. Reload the page."));

if (!document.createElement("canvas").getContext("webgl2")) {
  say("The studio needs WebGL2, which this browser lacks or has turned off.");
} else {
  try {
    program = await WebAssembly.compileStreaming(fetch("studio_bg.wasm"));
    await init({ module_or_path: program });
    await openStudio(canvas);
    say("");
    canvas.focus();
    addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && say("The studio has stopped. Reload the page."));
  } catch (error) {
    say(`The studio could not start: ${error}`);
  }
}
