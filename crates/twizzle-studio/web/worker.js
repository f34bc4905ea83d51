// Runs the studio's tasks, off the page's thread.

import init, { addFile, runTask } from "./studio.js";

globalThis.host = {
  progress: (work, share) => postMessage({ work, share }),
  download: (name, bytes) => postMessage({ name, bytes: new Blob([bytes]) }),
  newContext: () => new OffscreenCanvas(1, 1).getContext("webgl2"),
};

const read = new Set();

onmessage = async ({ data: { program, files, task } }) => {
  try {
    await init({ module_or_path: program });
    for (const [path, file] of files) {
      if (read.has(path)) continue;
      // One that has gone, or is a folder, is reported as missing if it is needed.
      const bytes = await file.arrayBuffer().catch(() => undefined);
      if (bytes) addFile(path, new Uint8Array(bytes));
      read.add(path);
    }
    const report = runTask(task);
    postMessage({ report }, [report.buffer]);
  } catch (error) {
    console.error(error);
    postMessage({});
  }
};
