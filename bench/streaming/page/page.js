// MapLibre's side. maplibre.go calls the functions of window.bench, whose arguments and results are
// the types of scene.go.
import * as maplibre from "/maplibre/maplibre-gl.mjs";

maplibre.prewarm();

let map, scene, eye;

const now = () => performance.timeOrigin + performance.now();

function place(pose) {
  eye = pose;
  map.jumpTo(map.calculateCameraOptionsFromCameraLngLatAltRotation([pose.Lon, pose.Lat], pose.Altitude, pose.Bearing, 90 - scene.DegreesDown, 0));
}

// create leaves out all that the picture does not need: fades, validation, controls and antialiasing.
function create() {
  maplibre.setMaxParallelImageRequests(scene.RequestsAtOnce);
  const source = (path) => ({ tiles: [location.origin + path], tileSize: scene.TileSide, maxzoom: scene.DeepestZoom, bounds: scene.Bounds });
  map = new maplibre.Map({
    container: "map", interactive: false, attributionControl: false, trackResize: false, validateStyle: false,
    fadeDuration: 0, renderWorldCopies: false, refreshExpiredTiles: false, centerClampedToGround: false, maxPitch: 85, pixelRatio: 1,
    canvasContextAttributes: { antialias: false },
    style: {
      version: 8,
      sources: {
        heights: { type: "raster-dem", encoding: "mapbox", ...source("/heights/{z}/{x}/{y}.png") },
        hillshade: { type: "raster", ...source("/hillshade/{z}/{x}/{y}.jpg") },
      },
      terrain: { source: "heights" },
      layers: [{ id: "hillshade", type: "raster", source: "hillshade", paint: { "raster-fade-duration": 0 } }],
    },
  });
  map.setVerticalFieldOfView(scene.FieldOfView);
}

// background waits for the frame that has just been issued, and reads its lower two thirds.
function background() {
  const gl = map.getCanvas().getContext("webgl2"), rows = gl.drawingBufferHeight * 2 / 3;
  const pixels = new Uint8Array(4 * gl.drawingBufferWidth * rows);
  gl.readPixels(0, 0, gl.drawingBufferWidth, rows, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  let empty = 0;
  for (let alpha = 3; alpha < pixels.length; alpha += 4) empty += pixels[alpha] < 128;
  return 4 * empty / pixels.length;
}

function probe(x, y) {
  const point = map.unproject([x, y]), [west, south, east, north] = scene.Bounds;
  const at = maplibre.MercatorCoordinate.fromLngLat(point);
  const deepest = (ids) => ids
    .filter(({ canonical: c }) => c.x === Math.floor(at.x * 2 ** c.z) && c.y === Math.floor(at.y * 2 ** c.z))
    .sort((a, b) => b.canonical.z - a.canonical.z)[0];
  const tiles = map.terrain.tileManager;
  const image = deepest(map.style.tileManagers.hillshade.getVisibleCoordinates());
  const mesh = deepest(tiles.getRenderableTiles().map((tile) => tile.tileID));
  const heights = mesh && tiles.getSourceTile(mesh, true)?.tileID;
  if (!image || !heights || point.lng < west || point.lng > east || point.lat < south || point.lat > north) return {};
  const pixel = (id) => scene.RootPixelMetres / 2 ** id.canonical.z;
  return {
    Distance: Math.hypot(point.distanceTo(new maplibre.LngLat(eye.Lon, eye.Lat)), eye.Altitude - map.queryTerrainElevation(point)),
    Texel: pixel(image),
    Spacing: Math.max(pixel(heights), pixel(mesh) * scene.TileSide / map.terrain.meshSize),
  };
}

window.bench = {
  setScene(given) { scene = given; },

  arrive: (pose, watch) => new Promise((resolve) => {
    const arrival = { Began: now(), Background: [] };
    if (!map) create();
    place(pose);
    const watching = map.on("render", () => watch && arrival.Background.push(background()));
    map.once("idle", () => {
      arrival.Idle = now();
      background();
      arrival.Drawn = now();
      watching.unsubscribe();
      resolve(arrival);
    });
  }),

  detail() {
    const Probes = [], canvas = map.getCanvas();
    for (let row = 0.5; row < scene.ProbeRows; row++) {
      for (let column = 0.5; column < scene.ProbeColumns; column++) {
        Probes.push(probe(column / scene.ProbeColumns * canvas.width, row / scene.ProbeRows * canvas.height));
      }
    }
    return { Probes, Triangles: 2 * map.terrain.meshSize ** 2 * map.terrain.tileManager.getRenderableTiles().length };
  },

  // fly moves and draws in one callback, so that each animation frame of the timeline is one frame.
  fly: (from, to, milliseconds) => new Promise((resolve) => {
    const began = now();
    requestAnimationFrame(function frame() {
      const share = Math.min((now() - began) / milliseconds, 1);
      if (share < 1) requestAnimationFrame(frame); else resolve();
      place({ ...from, Lat: from.Lat + share * (to.Lat - from.Lat) });
      map.redraw();
    });
  }),
};
