"use strict";

// show is also called by the game. A message is only ever text.
function show(state, message) {
  document.body.dataset.state = state;
  document.getElementById("message").textContent = message;
  if (state === "streaming" && document.activeElement === document.body) {
    document.querySelector("canvas").focus();
  }
}

// The size is written in the page, since Content-Length counts compressed bytes.
async function downloadGame() {
  const response = await fetch("overland.wasm");
  if (!response.ok) {
    throw new Error(`overland.wasm: the server answered ${response.status}`);
  }
  const bar = document.querySelector("progress");
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  const counter = new TransformStream({
    transform(chunk, out) {
      bar.value += chunk.length;
      show("downloading", `Downloading: ${megabytes(bar.value)} of ${megabytes(bar.max)} MB`);
      out.enqueue(chunk);
    },
  });
  // Not every host knows the type that compiling as it arrives requires.
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

async function play() {
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(downloadGame(), go.importObject);
  show("starting", "Starting");
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  await go.run(instance);
  throw new Error("the game has stopped; the browser's console says why");
}

play().catch((error) => show("failed", error.message));
